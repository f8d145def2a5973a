"""What accepting a claim and making an offer share: PayPal refunds the buyer, so both are judged as refunds."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from approvals import phrases
from approvals.balances import balance_of
from approvals.catalogue.base import Assessment, Check, Outcome
from approvals.catalogue.disputes.acting import D, DisputeTool, ended
from approvals.catalogue.payments import REFUND_FACTS, UNLISTED_REFUND, refund_line
from approvals.catalogue.references import makers_of
from approvals.models import Action, Movement
from approvals.states import State
from merchants.money import Money
from merchants.wording import Message, phrase
from paypal_gateway import reads
from paypal_gateway.client import PayPal
from paypal_gateway.errors import Unknown
from paypal_gateway.models import Dispute, Mirrored, Payment, Refund
from paypal_gateway.phrases import status_in_words
from paypal_gateway.selectors import mirrored

_NO_PAYMENT = phrase(
    "check.disputed_payment", _("PayPal does not show the disputed payment, so what is left of it is not known.")
)
_CURRENCY = phrase("check.dispute_currency", _("The payment and the dispute must both be in {currency}."))
_TOO_MUCH = phrase(
    "check.dispute_balance",
    _("This would refund {amount}, but only {left} of the payment is left, counting refunds on their way."),
)
_UNDER_WAY = phrase(
    "check.dispute_under_way", _("Another offer or acceptance is under way in this dispute. Wait until it ends.")
)
OTHER_AMOUNT = phrase(
    "dispute.other_amount", _("PayPal shows a refund of {found}, where {amount} was approved. Look in PayPal.")
)


class Concession(DisputeTool[D]):
    facts = REFUND_FACTS
    effects = frozenset({"refund"})

    def refresh(self, paypal: PayPal, arguments: D) -> None:
        if capture_id := reads.read_dispute(paypal, arguments.dispute_id).capture_id:
            with suppress(Unknown):
                reads.read_payment(paypal, capture_id)

    def affected_by(self, row: Mirrored) -> Sequence[Action]:
        return makers_of(row, tool=self.name) if isinstance(row, Refund) else super().affected_by(row)


def assess_refund(dispute: Dispute, action: Action, amount: Money, *, waits_for: Sequence[str]) -> Assessment:
    """`waits_for` names the tools that must have nothing under way in this dispute."""
    payment = mirrored(Payment, action.connection, dispute.capture_id)
    if payment is None:
        return Assessment(checks=[Check("disputed_payment", False, _NO_PAYMENT(), look_up_first=True)])
    same_currency = amount.currency == payment.currency == dispute.currency
    currency = Check("currency", same_currency, _CURRENCY(currency=amount.currency))
    if not same_currency:
        return Assessment(checks=[currency])
    balance = balance_of(payment, leaving_out=action)
    is_alone = not counting_in(dispute, *waits_for).exclude(pk=action.pk).exists()
    return Assessment(
        checks=[
            currency,
            Check("dispute_under_way", is_alone, _UNDER_WAY()),
            Check("balance", amount <= balance.left, _TOO_MUCH(amount=amount, left=balance.left)),
        ],
        lines=[refund_line(action, amount, balance)],
        seen=frozenset(
            [f"refund:{refund.paypal_id}" for refund in balance.outside]
            + (["unlisted_refund"] if balance.has_unlisted_refund else [])
        ),
        warnings=[UNLISTED_REFUND()] if balance.has_unlisted_refund else [],
    )


def counting_in(dispute: Dispute, *tools: str) -> QuerySet[Action]:
    return Action.objects.filter(
        connection=dispute.connection_id,
        tool__in=tools,
        arguments__dispute_id=dispute.paypal_id,
        movements__state__in=Movement.COUNTING,
    )


def observed(action: Action, name: str) -> list[str]:
    """The values that the action's decision saw under this name."""
    return [one.partition(":")[2] for one in action.observations if one.startswith(f"{name}:")]


def outcome_by_refund(dispute: Dispute, action: Action, amount: Money) -> Outcome | None:
    """The surest sign: a refund that carries the action's reference."""
    refund = Refund.objects.filter(connection=action.connection_id, invoice_id=action.reference).first()
    if refund is None:
        return None
    state, notice = State.SUCCEEDED if refund.status == "COMPLETED" else State.SUBMITTED, None
    if refund.status in Refund.VOID:
        state, notice = State.FAILED, phrases.ENDED_AS(status=status_in_words(refund.status))
    elif refund.amount != amount:
        state, notice = State.UNCERTAIN, OTHER_AMOUNT(found=refund.amount, amount=amount)
    return replace(refunding(state, dispute, amount, notice), bears_reference=True)


def refunding(state: State, dispute: Dispute, amount: Money, notice: Message | None = None) -> Outcome:
    return ended(state, dispute, notice, amount=amount.amount, currency=amount.currency, capture_id=dispute.capture_id)
