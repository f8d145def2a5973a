"""Refunds: money that goes back to a buyer, by the merchant's choice or PayPal's."""

from datetime import datetime, timedelta
from typing import Annotated

from pydantic import Field

from .. import ids
from ..call import Call
from ..clock import in_seconds
from ..errors import unprocessable
from ..events import announce
from ..idempotency import once
from ..inputs import Amount, Input, ShortText, read_body
from ..messages import Json, Response, json_response, present
from ..money import Money, parse_money
from ..records import Capture, Movement, Refund, RefundOrigin, RefundStatus
from ..routing import Routes
from . import captures, disputes, invoice_state

routes = Routes()

_KEYS_REMEMBERED = timedelta(days=45)
_TIME_LIMIT = timedelta(days=180)


class RefundRequest(Input):
    """Stricter than PayPal, which ignores a misspelt `amount` and refunds everything."""

    amount: Amount | None = None
    invoice_id: ShortText | None = None
    custom_id: ShortText | None = None
    note_to_payer: Annotated[str, Field(min_length=1, max_length=255, pattern=r"^[^\r\n]*$")] | None = None


@routes.api("POST /v2/payments/captures/{capture_id}/refund", "refund")
def refund_capture(call: Call, capture_id: str) -> Response:
    refund, is_new = once(call, Refund, _KEYS_REMEMBERED, lambda: _refund_as_asked(call, capture_id))
    return json_response(call.as_preferred(render(call, refund)), 201 if is_new else 200)


@routes.api("GET /v2/payments/refunds/{refund_id}", "get_refund")
def get_refund(call: Call, refund_id: str) -> Response:
    return json_response(render(call, call.fetch(Refund, refund_id)))


def _refund_as_asked(call: Call, capture_id: str) -> Refund:
    asked = read_body(call.request, RefundRequest)
    capture = call.fetch(Capture, capture_id)
    amount = captures.remaining(call, capture)
    if asked.amount:
        issues = {"MAX_VALUE_EXCEEDED": "REFUND_AMOUNT_EXCEEDED"}
        amount = parse_money(asked.amount.value, asked.amount.currency_code, field="/amount/value", issues=issues)
    if not capture.refundable:
        raise unprocessable("REFUND_IS_RESTRICTED", "Only the app that took this payment can refund it.")
    if asked.invoice_id and call.store.find(Refund, capture.account, invoice_id=asked.invoice_id):
        raise unprocessable("DUPLICATE_INVOICE_ID", "A refund with this invoice_id exists.")
    require_merchant_may_refund(call, capture, amount, at=call.now)
    status: RefundStatus = "PENDING" if call.faulted("pending") else "COMPLETED"
    return give_back(call, capture, amount, at=call.now, status=status, asked=asked)


def require_balance(call: Call, capture: Capture) -> Money:
    """What is left of a payment, which has to be something."""
    if capture.status == "PENDING":
        raise unprocessable("PENDING_CAPTURE", "The payment has not arrived yet.")
    if capture.status == "DECLINED":
        raise unprocessable("REFUND_NOT_ALLOWED", "The payment was declined.")
    left = captures.remaining(call, capture)
    if left.minor == 0:
        raise unprocessable("CAPTURE_FULLY_REFUNDED", "Nothing is left of this payment.")
    return left


def require_merchant_may_refund(call: Call, capture: Capture, amount: Money, *, at: datetime) -> None:
    left = require_balance(call, capture)
    if amount.currency != left.currency:
        raise unprocessable("REFUND_CAPTURE_CURRENCY_MISMATCH", f"The payment is in {left.currency}.")
    if amount.minor > left.minor:
        raise unprocessable("REFUND_AMOUNT_EXCEEDED", f"Only {left} is left of this payment.")
    if at - capture.created_at > _TIME_LIMIT:
        raise unprocessable("REFUND_TIME_LIMIT_EXCEEDED", f"The payment is over {_TIME_LIMIT.days} days old.")
    dispute = disputes.open_dispute(call, capture)
    if dispute and dispute.chargeback:
        raise unprocessable("REFUND_NOT_PERMITTED_DUE_TO_CHARGEBACK", "The payment has an open chargeback.")
    if dispute and amount != left:
        raise unprocessable("TRANSACTION_DISPUTED", "A disputed payment cannot be refunded in part.")


def give_back(
    call: Call,
    capture: Capture,
    amount: Money,
    *,
    at: datetime,
    status: RefundStatus = "COMPLETED",
    origin: RefundOrigin = "merchant",
    asked: RefundRequest | None = None,
    notify: bool = True,
) -> Refund:
    """Makes a refund that the caller has checked. `asked` is the API request behind it, if there is one."""
    details = asked or RefundRequest()
    refund = Refund(
        id=ids.resource_id(),
        account=capture.account,
        created_at=at,
        updated_at=at,
        status=status,
        capture_id=capture.id,
        amount=amount,
        origin=origin,
        invoice_id=details.invoice_id,
        custom_id=details.custom_id or capture.custom_id,
        note_to_payer=details.note_to_payer,
        other_app=capture.other_app and asked is None,
    )
    _record(call, refund, capture, notify=notify)
    return refund


def settle(call: Call, refund: Refund, status: RefundStatus, *, notify: bool) -> None:
    if refund.status != "PENDING":
        raise unprocessable("NOT_PENDING", f"The refund is {refund.status}, not PENDING.")
    refund.status, refund.updated_at = status, call.now
    _record(call, refund, call.fetch(Capture, refund.capture_id), notify=notify)


def render(call: Call, refund: Refund) -> Json:
    capture = call.fetch(Capture, refund.capture_id)
    return present(
        id=refund.id,
        status=refund.status,
        status_details={"reason": "ECHECK"} if refund.status == "PENDING" else None,
        amount=refund.amount.wire(),
        invoice_id=refund.invoice_id,
        custom_id=refund.custom_id,
        note_to_payer=refund.note_to_payer,
        seller_payable_breakdown={
            "gross_amount": refund.amount.wire(),
            "paypal_fee": refund.amount.of(0).wire(),
            "net_amount": refund.amount.wire(),
            "total_refunded_amount": captures.refunded(call, capture).wire(),
        },
        create_time=in_seconds(refund.created_at),
        update_time=in_seconds(refund.updated_at),
        links=[
            call.link("self", f"/v2/payments/refunds/{refund.id}"),
            call.link("up", f"/v2/payments/captures/{capture.id}"),
        ],
    )


def _record(call: Call, refund: Refund, capture: Capture, *, notify: bool) -> None:
    """Stores the refund's new status, and keeps the ledger, the events and any dispute in step with it."""
    call.store.save(refund)
    capture.updated_at = max(capture.updated_at, refund.updated_at)
    call.store.save(capture)
    if refund.status == "FAILED":
        call.store.delete(Movement, refund.id)
    else:
        call.store.save(
            Movement(
                id=refund.id,
                account=refund.account,
                created_at=refund.created_at,
                kind="refund",
                amount=refund.amount,
                balance_change=-refund.amount.minor,
                pending=refund.status == "PENDING",
                references={"capture_id": capture.id, "invoice_id": refund.invoice_id},
            )
        )
    if notify and not refund.other_app:
        announce(
            call,
            refund.account,
            _event_type(refund),
            summary=f"A refund of {refund.amount} is {refund.status.lower()}.",
            resource_type="refund",
            resource=render(call, refund),
            transaction_ids=[refund.id, capture.id],
        )
    if refund.status == "COMPLETED":
        invoice_state.follow_payment(call, capture, "REFUNDED", notify=notify)
    dispute = disputes.open_dispute(call, capture)
    if dispute and refund.status == "COMPLETED" and captures.remaining(call, capture).minor == 0:
        dispute.amount_refunded = refund.amount
        disputes.resolve(call, dispute, "RESOLVED_BUYER_FAVOUR", at=refund.updated_at, notify=notify)


def _event_type(refund: Refund) -> str:
    if refund.status != "COMPLETED":
        return f"PAYMENT.REFUND.{refund.status}"
    return "PAYMENT.CAPTURE.REFUNDED" if refund.origin == "merchant" else "PAYMENT.CAPTURE.REVERSED"
