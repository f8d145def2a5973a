"""A batch of payouts as its card shows it, in a fixed number of queries."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any
from uuid import UUID

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from approvals import states
from approvals.catalogue.payouts import PayoutArguments
from approvals.catalogue.payouts.directory import Directory
from approvals.catalogue.payouts.findings import CHECKS
from approvals.catalogue.payouts.history import Earlier, History
from approvals.catalogue.payouts.retrying import retry_of
from approvals.catalogue.payouts.spelling import invoice_key
from approvals.models import Action, Movement
from merchants.money import Money
from merchants.wording import Message
from paypal_gateway.models import PayoutItem
from paypal_gateway.phrases import status_in_words
from paypal_gateway.refusals import hint_for
from policy.language import Decision

MOST_ON_A_CARD = 5
_FLAGS = {
    "paid_before": _("Invoice paid before"),
    "part_payment": _("Part payment"),
    "recent_buyer": _("Recent buyer"),
    "look_alike": _("Look-alike address"),
    "address_changed": _("Address changed"),
    "same_amount": _("Same amount within a week"),
    "also_waiting": _("Asked for twice"),
    "other_category": _("Another category was named"),
    "unlisted": _("Not on the payee list"),
}


@dataclass(frozen=True, kw_only=True)
class Standing:
    """An item at PayPal."""

    payout_item_id: str
    status: Message
    tone: str
    why: Message | None
    transaction_id: str
    can_be_cancelled: bool


@dataclass(frozen=True, kw_only=True)
class Item:
    number: int
    amount: Money
    recipient: str
    name: str
    category: str  # As the policy saw it.
    asked_category: str
    invoice_ref: str
    purpose: str
    codes: Sequence[str]
    imitated: str  # The listed address that the recipient's looks like.
    standing: Standing | None
    earlier: Sequence[Earlier] = ()

    @property
    def flags(self) -> list[tuple[StrOrPromise, str]]:
        return [(_FLAGS[code], "bad" if code in CHECKS else "wait") for code in self.codes]

    @property
    def comparison(self) -> list[tuple[str, bool]]:
        """The recipient in stretches, and whether each differs from the imitated address. A gap is an empty one."""
        stretches = SequenceMatcher(a=self.recipient, b=self.imitated, autojunk=False).get_opcodes()
        return [(self.recipient[start:end], how != "equal") for how, start, end, *_theirs in stretches]

    @property
    def urgency(self) -> tuple[bool, ...]:
        tone = self.standing.tone if self.standing else ""
        is_denied = any(CHECKS.get(code) is Decision.DENY for code in self.codes)
        return tone == "bad", tone == "wait", is_denied, any(code in CHECKS for code in self.codes), bool(self.codes)


@dataclass(frozen=True, kw_only=True)
class Receipt:
    paid: Money
    paid_count: int
    fees: Money
    in_flight: int
    not_paid: int


@dataclass(frozen=True, kw_only=True)
class Batch:
    items: Sequence[Item]
    count: int
    flagged: int
    receipt: Receipt | None
    to_pay_again: int
    to_pay_again_total: Money
    paid_again_url: str

    @property
    def payees(self) -> list[str]:
        """All of them or none, so that a few known names never stand for a long batch."""
        names = (item.name or item.recipient for item in self.items)
        return list(dict.fromkeys(names)) if self.count == len(self.items) else []


def batches_of(actions: Sequence[Action]) -> dict[UUID, Batch]:
    directory, judged = Directory(), _facts_of(actions)
    return {action.pk: _batch(action, _items(action, directory, judged[action.pk])) for action in actions}


def items_of(action: Action) -> list[Item]:
    return _urgent_first(_items(action, Directory(), _facts_of([action])[action.pk]))


def _urgent_first(items: list[Item]) -> list[Item]:
    return sorted(items, key=lambda item: item.urgency, reverse=True)


def _facts_of(actions: Sequence[Action]) -> dict[UUID, dict[int, Any]]:
    """By position, as the latest decision left them."""
    judged: dict[UUID, dict[int, Any]] = {action.pk: {} for action in actions}
    for pk, position, facts in Movement.objects.filter(action__in=actions).values_list("action", "position", "facts"):
        judged[pk][position] = facts
    return judged


def _batch(action: Action, items: list[Item]) -> Batch:
    retry, currency = retry_of(action), action.arguments["currency"]
    again = retry.items if retry else []
    return Batch(
        items=items if len(items) <= MOST_ON_A_CARD else _urgent_first(items)[:MOST_ON_A_CARD],
        count=len(items),
        flagged=sum(bool(item.codes) for item in items),
        receipt=_receipt(shown, currency) if (shown := _shown_by_paypal(action)) else None,
        to_pay_again=len(again),
        to_pay_again_total=_sum(again, "amount", currency),
        paid_again_url=retry.latest.get_absolute_url() if retry and retry.latest else "",
    )


def _items(action: Action, directory: Directory, judged: dict[int, Any]) -> list[Item]:
    arguments = PayoutArguments.read(action.arguments)
    at_paypal = {item["position"]: standing_of(item) for item in _shown_by_paypal(action)}
    items = []
    for position, (asked, amount) in enumerate(zip(arguments.items, arguments.amounts, strict=True)):
        facts, payee = judged.get(position, {}), directory.listed.get(asked.recipient)
        codes = facts.get("findings", "").split() + (["unlisted"] if facts.get("payee_listed") is False else [])
        imitated = directory.imitated_by(asked.recipient) if "look_alike" in codes else None
        item = Item(
            number=position + 1,
            amount=amount,
            recipient=asked.recipient,
            name=payee.name if payee and facts.get("payee_listed") else "",
            category=facts.get("category", ""),
            asked_category=(asked.category or "") if {"other_category", "unlisted"} & set(codes) else "",
            invoice_ref=asked.invoice_ref or "",
            purpose=asked.purpose or "",
            codes=codes,
            imitated=imitated.address if imitated else "",
            standing=at_paypal.get(position),
        )
        items.append(item)
    if repeats := [item for item in items if {"paid_before", "part_payment"} & set(item.codes)]:
        history = History(action.connection, arguments.items, directory, action)
        for item in repeats:
            found = history.of_invoice(directory.identity(item.recipient), invoice_key(item.invoice_ref))
            earlier = [one for one in found if one.counts and _came_before(one, action)]
            items[item.number - 1] = replace(item, earlier=earlier)
    return items


def standing_of(item: dict[str, Any]) -> Standing:
    status = item["status"]
    return Standing(
        payout_item_id=item["payout_item_id"],
        status=status_in_words("PAID" if status == PayoutItem.PAID else status),
        tone="good" if status == PayoutItem.PAID else "bad" if status in PayoutItem.VOID else "wait",
        why=hint_for(item["error"]) if item["error"] and status != PayoutItem.PAID else None,
        transaction_id=(item["transaction_id"] or "") if status == PayoutItem.PAID else "",
        can_be_cancelled=status == PayoutItem.UNCLAIMED,
    )


def _came_before(earlier: Earlier, action: Action) -> bool:
    return action.state in states.EXPIRING or earlier.asked_at < action.moved_at


def _shown_by_paypal(action: Action) -> list[dict[str, Any]]:
    return list((action.result or {}).get("items", ()))


def _receipt(items: Sequence[dict[str, Any]], currency: str) -> Receipt:
    paid = [item for item in items if item["status"] == PayoutItem.PAID]
    not_paid = sum(item["status"] in PayoutItem.VOID for item in items)
    return Receipt(
        paid=_sum(paid, "amount", currency),
        paid_count=len(paid),
        fees=_sum(paid, "fee", currency),
        in_flight=len(items) - len(paid) - not_paid,
        not_paid=not_paid,
    )


def _sum(items: Sequence[dict[str, Any]], name: str, currency: str) -> Money:
    """A record that does not match the terms may be in another currency."""
    ours = (item for item in items if item.get("currency", currency) == currency)
    return Money(sum(Money.parse(item[name], currency).minor for item in ours), currency)
