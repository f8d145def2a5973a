"""Captures and their refunds."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any

from django.db.models import Q, Value
from django.db.models.functions import Lower
from django.db.models.lookups import Exact
from django.utils.translation import gettext_lazy as _

from approvals import phrases
from approvals.balances import Balance, balance_of, balances_of
from approvals.catalogue import documents
from approvals.catalogue.arguments import Arguments, MoneyArguments, OneLine, PayPalId, personal
from approvals.catalogue.base import Assessment, Check, Line, Outcome, ReadTool, ToolFact, WriteTool
from approvals.catalogue.references import made_by, makers_of
from approvals.erased import customer_of, erased_payments_like
from approvals.models import Action
from approvals.states import State
from merchants.money import Money
from merchants.wording import Message, phrase
from paypal_gateway import mirror, reads, wire, writes
from paypal_gateway.client import Json, PayPal, Request
from paypal_gateway.models import Connection, Dispute, Mirrored, Payment, Refund
from paypal_gateway.phrases import status_in_words
from paypal_gateway.selectors import disputes_of, mirrored
from policy import vocabulary
from policy.language import Decision

_SENTENCE = phrase("create_refund", _("Refund {amount} of payment {capture_id}"))
_PAYMENT = phrase("get_capture", _("Payment {id} of {amount} on {at}: {status}. Left to refund: {left}."))
_REFUND = phrase("get_refund", _("Refund {id} of {amount} on {at}: {status}."))
_UNKNOWN = phrase(
    "check.unknown_payment",
    _("This shop has no payment {capture_id}. Check the id: the one on a buyer's receipt differs from the shop's."),
)
_CURRENCY = phrase("check.currency", _("This payment was made in {currency}. Ask again in that currency."))
_NOT_PAID = phrase("check.not_paid", _("PayPal shows this payment as {status}. Ask again if it comes to be completed."))
_TOO_MUCH = phrase(
    "check.balance", _("Only {left} of this payment is left, counting refunds on their way. Ask for that or less.")
)
_NOTHING_LEFT = phrase(
    "check.nothing_left", _("Nothing of this payment is left to refund. Check whether you meant another one.")
)
_DISPUTED = phrase(
    "check.disputed",
    _("This payment has an open dispute. To refund it, make an offer or accept the claim on the dispute's page."),
)
_DISPUTES_HIDDEN = phrase(
    "check.disputes_hidden",
    _(
        "This PayPal app cannot read disputes, so a person has to check that there is none. "
        "An owner can enable Disputes for the app."
    ),
)
UNLISTED_REFUND = phrase(
    "check.unlisted_refund",
    _("Part of this payment was refunded elsewhere, and PayPal does not say how much yet. Look in PayPal first."),
)

RUNNING_TOTAL = ToolFact(vocabulary.RUNNING_TOTAL, phrase("fact.running_total", _("the running total")))
REPEAT = ToolFact(
    vocabulary.REPEAT,
    phrase("fact.repeat", _("this payment has another refund")),
    phrase("fact.not_repeat", _("this payment has no other refund")),
)
PAYMENT_AGE = ToolFact(vocabulary.PAYMENT_AGE, phrase("fact.payment_age", _("the payment's age")))
REFUNDED_SHARE = ToolFact(
    vocabulary.REFUNDED_SHARE, phrase("fact.refunded_share", _("the refunded share of the payment"))
)
CUSTOMER_REFUNDS = ToolFact(
    vocabulary.CUSTOMER_REFUNDS, phrase("fact.customer_refunds", _("the number of this customer's earlier refunds"))
)
REFUND_FACTS = (RUNNING_TOTAL, REPEAT, PAYMENT_AGE, REFUNDED_SHARE, CUSTOMER_REFUNDS)


class RefundArguments(MoneyArguments):
    capture_id: PayPalId
    note_to_payer: Annotated[str, OneLine] | None = personal("The buyer sees this.", max_length=255, default=None)


class CreateRefund(WriteTool[RefundArguments]):
    name = "create_refund"
    description = _("Return all or part of a payment to its buyer.")
    arguments = RefundArguments
    facts = REFUND_FACTS
    effects = frozenset({"refund"})

    def sentence(self, arguments: RefundArguments) -> Message:
        return _SENTENCE(amount=arguments.money, capture_id=arguments.capture_id)

    def assess(self, action: Action, arguments: RefundArguments) -> Assessment:
        payment = mirrored(Payment, action.connection, arguments.capture_id)
        exists = Check("not_found", payment is not None, _UNKNOWN(capture_id=arguments.capture_id), look_up_first=True)
        if payment is None:
            return Assessment(checks=[exists])
        amount = arguments.money
        same_currency = Check("currency", amount.currency == payment.currency, _CURRENCY(currency=payment.currency))
        if not same_currency.passed:
            return Assessment(checks=[exists, same_currency])

        balance = balance_of(payment, leaving_out=action)
        disputes = list(disputes_of(payment))
        checks = [
            exists,
            same_currency,
            Check(
                "not_paid",
                payment.status in Payment.PAID,
                _NOT_PAID(status=status_in_words(payment.status)),
                look_up_first=True,
            ),
            Check(
                "balance",
                amount <= balance.left,
                _TOO_MUCH(left=balance.left) if balance.left.minor else _NOTHING_LEFT(),
            ),
            Check("dispute", all(dispute.status == Dispute.CLOSED for dispute in disputes), _DISPUTED()),
            Check(
                "disputes_unreadable", action.connection.can_read_disputes, _DISPUTES_HIDDEN(), Decision.NEEDS_APPROVAL
            ),
            Check("unlisted_refund", not balance.has_unlisted_refund, UNLISTED_REFUND(), Decision.NEEDS_APPROVAL),
        ]
        seen = {f"refund:{refund.paypal_id}" for refund in balance.outside}
        seen |= {f"dispute:{dispute.paypal_id}" for dispute in disputes}
        return Assessment(checks=checks, lines=[refund_line(action, amount, balance)], seen=frozenset(seen))

    def refresh(self, paypal: PayPal, arguments: RefundArguments) -> None:
        reads.read_payment(paypal, arguments.capture_id)
        reads.read_disputes_of(paypal, arguments.capture_id)

    def request(self, action: Action, arguments: RefundArguments) -> Request:
        return writes.refund(
            payment=Payment.objects.get(connection=action.connection, paypal_id=arguments.capture_id),
            amount=arguments.money,
            note_to_payer=arguments.note_to_payer,
            reference=action.reference,
        )

    def store_answer(self, action: Action, arguments: RefundArguments, answer: Json, *, read_at: datetime) -> str:
        refund = wire.Refund.read(answer)
        mirror.store_refund(action.connection, refund, read_at=read_at, capture_id=arguments.capture_id)
        return refund.id

    def read_back(self, paypal: PayPal, action: Action, arguments: RefundArguments) -> None:
        if action.paypal_id:
            reads.read_refund(paypal, action.paypal_id)

    def outcome(self, action: Action, arguments: RefundArguments) -> Outcome | None:
        refund = Refund.objects.filter(made_by(action)).first()
        if refund is None:
            return None
        state, notice = State.SUBMITTED, None
        if refund.status in Refund.VOID:
            state, notice = State.FAILED, phrases.ENDED_AS(status=status_in_words(refund.status))
        elif (refund.amount, refund.capture_id) != (arguments.money, arguments.capture_id):
            state, notice = (
                State.UNCERTAIN,
                phrases.MISMATCH(found=_SENTENCE(amount=refund.amount, capture_id=refund.capture_id)),
            )
        elif refund.status == "COMPLETED":
            state = State.SUCCEEDED
        result = documents.refund_summary(refund)
        return Outcome(state=state, paypal_id=refund.paypal_id, result=result, notice=notice, bears_reference=True)

    def affected_by(self, row: Mirrored) -> Sequence[Action]:
        return makers_of(row, tool=self.name) if isinstance(row, Refund) else ()


def refund_line(action: Action, amount: Money, balance: Balance) -> Line:
    """For any tool that returns money to a buyer, and declares REFUND_FACTS."""
    payment = balance.payment
    # Not `iexact`, which no index serves on both databases.
    is_theirs = Q(Exact(Lower("payer_email"), Lower(Value(payment.payer_email))))
    theirs = Payment.objects.filter(is_theirs, connection=payment.connection_id)
    named = list(theirs.exclude(pk=payment.pk)) if payment.payer_email else []
    others = balances_of(named + erased_payments_like(payment), leaving_out=action)
    facts = refund_facts(
        payment,
        running_total=balance.returned + amount,
        repeat=balance.has_other_refunds,
        customer_refunds=sum(len(one.ours) + len(one.outside) for one in (balance, *others)),
        at=action.created_at,
    )
    return Line(amount=amount, facts=facts, capture_id=payment.paypal_id)


def refund_facts(
    payment: Payment, *, running_total: Money, repeat: bool, customer_refunds: int, at: datetime
) -> vocabulary.Facts:
    return {
        "running_total": running_total,
        "repeat": repeat,
        "payment_age": max(int((at - payment.created_at).total_seconds()), 0),
        "refunded_share": vocabulary.share_of(running_total, payment.amount),
        "customer_refunds": customer_refunds,
        # A keyed digest, so that movements hold no address. Buyers whom PayPal does not name share one allowance.
        "customer": customer_of(payment),
    }


class CaptureId(Arguments):
    capture_id: PayPalId


class GetCapture(ReadTool[CaptureId]):
    name = "get_capture"
    description = _("Show a payment, with its refunds and disputes.")
    arguments = CaptureId

    def run(self, connection: Connection, arguments: CaptureId) -> dict[str, Any]:
        return documents.payment_in_full(self.need(Payment, connection, arguments.capture_id))

    def sentence(self, result: dict[str, Any]) -> Message:
        return _PAYMENT(**documents.in_words(result), left=Money.parse(result["refundable"], result["currency"]))


class RefundId(Arguments):
    refund_id: PayPalId


class GetRefund(ReadTool[RefundId]):
    name = "get_refund"
    description = _("Show a refund.")
    arguments = RefundId

    def run(self, connection: Connection, arguments: RefundId) -> dict[str, Any]:
        return documents.refund_summary(self.need(Refund, connection, arguments.refund_id))

    def sentence(self, result: dict[str, Any]) -> Message:
        return _REFUND(**documents.in_words(result))


TOOLS = (CreateRefund(), GetRefund(), GetCapture())
