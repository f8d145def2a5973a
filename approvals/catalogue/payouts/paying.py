"""Paying a batch of payees."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from approvals.catalogue.base import Assessment, Check, Outcome, ToolFact, WriteTool
from approvals.catalogue.payments import RUNNING_TOTAL
from approvals.catalogue.payouts.arguments import ItemArguments, PayoutArguments
from approvals.catalogue.payouts.findings import CHECKS, PAID_BEFORE, SCAMS, Finding, scam_check, summary
from approvals.catalogue.payouts.outcomes import outcome_of
from approvals.catalogue.payouts.retrying import is_overtaken
from approvals.catalogue.payouts.reviewing import ItemReview, listing_mark, review
from approvals.catalogue.references import makers_of
from approvals.models import Action
from merchants.wording import Message, phrase
from paypal_gateway import mirror, reads, wire, writes
from paypal_gateway.client import Json, PayPal, Request
from paypal_gateway.errors import AlreadyDone
from paypal_gateway.models import Mirrored, Payout, PayoutItem
from policy import vocabulary

_PAY_ONE = phrase("create_payout", _("Pay {amount} to a payee"))
_PAY_SEVERAL = phrase("create_payout.batch", _("Pay {amount} in a batch of {count}"))
_PAID_SINCE = phrase(
    "check.paid_since", _("PayPal no longer shows all of these items as failed. Look at the first batch again.")
)
_NOT_PAID_BEFORE = Check("paid_before", True, PAID_BEFORE(earlier=[]))

_FACTS = (
    RUNNING_TOTAL,
    ToolFact(
        vocabulary.PAYEE_LISTED,
        phrase("fact.payee_listed", _("the payee is on the list")),
        phrase("fact.payee_not_listed", _("the payee is not on the list")),
    ),
    ToolFact(
        vocabulary.HAS_INVOICE_REF,
        phrase("fact.has_invoice_ref", _("it has an invoice reference")),
        phrase("fact.no_invoice_ref", _("it has no invoice reference")),
    ),
    ToolFact(vocabulary.CATEGORY, phrase("fact.category", _("the payee's category"))),
    ToolFact(vocabulary.MERCHANT_CATEGORY_CODE, phrase("fact.merchant_category_code", _("the merchant category code"))),
)


class CreatePayout(WriteTool[PayoutArguments]):
    name = "create_payout"
    description = _("Pay one or more payees, as one batch.")
    arguments = PayoutArguments
    facts = _FACTS
    effects = frozenset({"payout"})
    several_items = True

    def sentence(self, arguments: PayoutArguments) -> Message:
        count = len(arguments.items)
        return _PAY_ONE(amount=arguments.total) if count == 1 else _PAY_SEVERAL(amount=arguments.total, count=count)

    def assess(self, action: Action, arguments: PayoutArguments) -> Assessment:
        reviews = review(action.connection, arguments, action=action)
        found: dict[str, list[tuple[int, Finding]]] = {}
        for position, one in enumerate(reviews):
            for finding in one.findings:
                found.setdefault(finding.code, []).append((position, finding))
        said = {code: summary(same, batch_size=len(reviews)) for code, same in found.items()}
        repeats = {code: said.pop(code) for code in ("paid_before", "part_payment") if code in said}
        if is_overtaken(action):
            repeats.setdefault("paid_before", _PAID_SINCE())
        checks = [Check(code, False, message, CHECKS[code]) for code, message in repeats.items()]
        return Assessment(
            checks=[*(checks or [_NOT_PAID_BEFORE]), *(scam_check(code, is_raised=code in said) for code in SCAMS)],
            lines=[one.line for one in reviews],
            seen=frozenset(mark for position, one in enumerate(reviews) for mark in _seen(position, one)),
            warnings=[said[code] for code in sorted(said, key=lambda code: code not in SCAMS)],
        )

    def refresh(self, paypal: PayPal, arguments: PayoutArguments) -> None:
        """PayPal can be asked nothing about a payee."""

    def request(self, action: Action, arguments: PayoutArguments) -> Request:
        lines = [
            writes.PayoutLine(receiver=item.recipient, amount=amount, note=_note(item))
            for item, amount in zip(arguments.items, arguments.amounts, strict=True)
        ]
        return writes.create_payout(lines=lines, reference=action.reference)

    def store_answer(self, action: Action, arguments: PayoutArguments, answer: Json, *, read_at: datetime) -> str:
        batch = wire.Payout.read(answer)
        # The refusal of a duplicate links to a batch, which may be another with the very same items.
        if (batch.items or batch.header.sender_batch_id) and batch.header.sender_batch_id != action.reference:
            raise AlreadyDone(issue="DUPLICATE_SENDER_BATCH_ID")
        return mirror.store_payout(action.connection, batch, read_at=read_at).paypal_id

    def read_back(self, paypal: PayPal, action: Action, arguments: PayoutArguments) -> None:
        # Batches cannot be listed, so without its id only a replay or a webhook finds this one.
        if payout := _batch_of(action):
            reads.read_payout(paypal, payout.paypal_id)

    def outcome(self, action: Action, arguments: PayoutArguments) -> Outcome | None:
        payout = _batch_of(action)
        return outcome_of(payout, arguments) if payout else None

    def affected_by(self, row: Mirrored) -> Sequence[Action]:
        payout = row.payout if isinstance(row, PayoutItem) else row
        return makers_of(payout, tool=self.name) if isinstance(payout, Payout) else ()


def _batch_of(action: Action) -> Payout | None:
    match = Q(paypal_id=action.paypal_id) if action.paypal_id else Q(reference=action.reference)
    return Payout.objects.filter(match, connection=action.connection_id).first()


def _seen(position: int, item: ItemReview) -> Iterator[str]:
    """An approval covers this payee as they were listed then, and only the warnings and payments that it showed."""
    yield listing_mark(item.line.payee, item.payee)
    yield from (f"{finding.code}:{position}" for finding in item.findings if finding.code in CHECKS)
    yield from (f"paid:{one.action_id}" for one in item.earlier)


def _note(item: ItemArguments) -> str:
    """So that the payee can tell what is being paid."""
    return " · ".join(filter(None, (item.invoice_ref, item.purpose)))
