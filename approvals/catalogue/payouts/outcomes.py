"""PayPal's record of a batch, held against its terms."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.utils.translation import gettext_lazy as _

from approvals import phrases
from approvals.catalogue import documents
from approvals.catalogue.base import Outcome
from approvals.catalogue.payouts.arguments import PayoutArguments
from approvals.states import State
from merchants.money import Money
from merchants.wording import Message, phrase
from paypal_gateway.models import Payout, PayoutItem
from paypal_gateway.phrases import status_in_words
from paypal_gateway.selectors import items_of

_OTHER_ITEM = phrase("payout.other_item", _("an item of {amount} with another amount or recipient"))
_OTHER_COUNT = phrase("payout.other_count", _("a batch whose number of items is {count}"))
_NONE_PAID = phrase("payout.none_paid", _("Nobody was paid, and the money stays with the shop. See each item for why."))
_SOME_UNPAID = phrase(
    "payout.some_unpaid", _("Items that failed or came back: {count} of {total}. Their {amount} stays with the shop.")
)
_UNCLAIMED = phrase(
    "payout.unclaimed",
    _("Items not claimed yet: {count}. PayPal returns them after 30 days, or you can cancel them. Do not pay again."),
)


def item_summary(item: PayoutItem) -> dict[str, Any]:
    return {
        "id": item.paypal_id,
        "payout_item_id": item.paypal_id,
        "position": item.position,
        "status": item.status,
        "amount": item.amount.amount,
        "currency": item.currency,
        "fee": item.fee.amount,
        "transaction_id": item.transaction_id or None,
        "error": item.error or None,
    }


def outcome_of(payout: Payout, arguments: PayoutArguments) -> Outcome:
    """The batch's own status says only that PayPal has looked at it. The items say who was paid."""
    items = list(items_of(payout))
    result = documents.common(payout) | {"payout_batch_id": payout.paypal_id, "items": list(map(item_summary, items))}
    outcome = partial(Outcome, paypal_id=payout.paypal_id, result=result, bears_reference=True)
    if found := _mismatch(payout, items, arguments):
        return outcome(state=State.UNCERTAIN, notice=phrases.MISMATCH(found=found))

    void = [item for item in items if item.status in PayoutItem.VOID]
    state, notice = _standing(payout, items, void, arguments)
    void_lines = frozenset(item.position for item in void if item.position is not None)
    return outcome(state=state, notice=notice, void_lines=void_lines)


def _standing(
    payout: Payout, items: Sequence[PayoutItem], void: Sequence[PayoutItem], arguments: PayoutArguments
) -> tuple[State, Message | None]:
    total = len(arguments.items)
    if len(void) == total:
        return State.FAILED, _NONE_PAID()
    # A batch that PayPal refused whole may list no items, or list them as never begun.
    if payout.status in Payout.VOID and all(item.status in {*PayoutItem.VOID, "PENDING"} for item in items):
        return State.FAILED, phrases.ENDED_AS(status=status_in_words(payout.status))
    state = State.SUBMITTED if len(items) < total or any(item.is_in_flight for item in items) else State.SUCCEEDED
    if void:
        kept = Money(sum(item.amount_minor for item in void), arguments.currency)
        return state, _SOME_UNPAID(count=len(void), total=total, amount=kept)
    unclaimed = sum(item.status == PayoutItem.UNCLAIMED for item in items)
    return state, _UNCLAIMED(count=unclaimed) if unclaimed else None


def _mismatch(payout: Payout, items: Sequence[PayoutItem], arguments: PayoutArguments) -> Message | None:
    asked: dict[int | None, tuple[str, Money]] = {
        position: (item.recipient, amount)
        for position, (item, amount) in enumerate(zip(arguments.items, arguments.amounts, strict=True))
    }
    for item in items:
        if asked.pop(item.position, None) != (item.receiver.lower(), item.amount):
            return _OTHER_ITEM(amount=item.amount)
    is_complete = payout.has_all_items and payout.status not in Payout.IN_FLIGHT
    return _OTHER_COUNT(count=len(items)) if asked and is_complete else None
