"""The rows of Transaction Search: an account's payments, refunds and payouts, as its statement shows them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from ..call import Call
from ..clock import as_reported
from ..messages import Json, present
from ..money import Money
from ..records import Capture, Item, Order, Payer, Posting, Refund

_OTHER_APP_DELAY = timedelta(hours=3)
_STATUSES = {"COMPLETED": "S", "PENDING": "P", "DECLINED": "D", "FAILED": "D"}
_BILL_CODES = {"invoice": "T0007", "subscription": "T0002"}
_REFUND_CODES = {"merchant": "T1107", "reversal": "T1106", "chargeback": "T1201"}


@dataclass(frozen=True)
class Row:
    source: Capture | Refund | Posting
    code: str
    status: str
    amount: Money

    @property
    def time(self) -> datetime:
        """In whole seconds, as shown, so that a search up to "now" finds what happened within this second."""
        return self.source.created_at.replace(microsecond=0)

    @property
    def listed_at(self) -> datetime:
        late = not isinstance(self.source, Posting) and self.source.other_app
        return self.time + _OTHER_APP_DELAY if late else self.time


def rows(call: Call, start: datetime, end: datetime) -> list[Row]:
    """Oldest first. Both ends are included."""
    listed = [row for row in _rows_since(call, start) if start <= row.time <= end and row.listed_at <= call.now]
    return sorted(listed, key=lambda row: row.source.created_at)


def _rows_since(call: Call, start: datetime) -> Iterator[Row]:
    refunds = call.store.find(Refund, call.account.id, since=start)
    reversed_ids = {refund.capture_id for refund in refunds if refund.origin != "merchant"}
    for capture in call.store.find(Capture, call.account.id, since=start):
        code = _BILL_CODES[capture.bill.kind] if capture.bill else "T0006"
        yield Row(capture, code, "V" if capture.id in reversed_ids else _STATUSES[capture.status], capture.amount)
    for refund in refunds:
        yield Row(
            refund, _REFUND_CODES[refund.origin], _STATUSES[refund.status], refund.amount.of(-refund.amount.minor)
        )
    for posting in call.store.find(Posting, call.account.id, since=start):
        yield Row(posting, posting.code, posting.status, posting.amount)


def render(call: Call, row: Row) -> Json:
    source = row.source
    info = present(
        transaction_id=source.id,
        transaction_event_code=row.code,
        transaction_initiation_date=as_reported(source.created_at),
        transaction_updated_date=as_reported(source.updated_at),
        transaction_amount=row.amount.wire(),
        transaction_status=row.status,
        custom_field=source.custom_id,
    )
    if isinstance(source, Posting):
        party = present(account_id=source.party_id, email_address=source.party_email)
        return {"transaction_info": info | _posting_info(source), "payer_info": party, "cart_info": {}}
    capture = source if isinstance(source, Capture) else call.fetch(Capture, source.capture_id)
    order = call.fetch(Order, capture.order_id)
    info |= present(paypal_account_id=order.payer.id if order.payer else None, invoice_id=source.invoice_id)
    items = [_render_item(item) for item in order.items]
    return {
        "transaction_info": info | (_sale_info(source, order) if isinstance(source, Capture) else _refund_info(source)),
        "payer_info": _render_payer(order.payer) if order.payer else {},
        "cart_info": present(item_details=items or None),
    }


def _sale_info(capture: Capture, order: Order) -> Json:
    return present(
        fee_amount=capture.fee.of(-capture.fee.minor).wire() if capture.status == "COMPLETED" else None,
        transaction_subject=order.description,
        transaction_note=order.note,
    )


def _refund_info(refund: Refund) -> Json:
    return present(
        paypal_reference_id=refund.capture_id, paypal_reference_id_type="TXN", transaction_note=refund.note_to_payer
    )


def _posting_info(posting: Posting) -> Json:
    return present(
        paypal_account_id=posting.party_id,
        paypal_reference_id=posting.reference_id,
        paypal_reference_id_type="TXN" if posting.reference_id else None,
        fee_amount=posting.fee.wire() if posting.fee else None,
        transaction_note=posting.note,
    )


def _render_payer(payer: Payer) -> Json:
    return present(
        account_id=payer.id,
        email_address=payer.email,
        phone_number=vars(payer.phone) if payer.phone else None,
        payer_name=payer.name_parts | {"alternate_full_name": payer.name},
    )


def _render_item(item: Item) -> Json:
    return {
        "item_name": item.name,
        "item_quantity": str(item.quantity),
        "item_unit_price": item.unit_amount.wire(),
        "item_amount": item.total.wire(),
    }
