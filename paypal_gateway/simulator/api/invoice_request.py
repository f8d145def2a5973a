"""Reads a create-invoice request. What would change the total, such as a tax or a discount, is an unknown field."""

from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Annotated, Literal

from pydantic import Field

from .. import ids
from ..call import Call
from ..errors import invalid, unprocessable
from ..inputs import Amount, Email, Input, OpenInput, read_body
from ..messages import Json
from ..money import Money, parse_money
from .invoice_state import Invoice

Number = Annotated[str, Field(min_length=1, max_length=25)]
LongText = Annotated[str, Field(max_length=4000)]
TermType = Literal[
    "DUE_ON_RECEIPT", "DUE_ON_DATE_SPECIFIED", "NET_10", "NET_15", "NET_30", "NET_45", "NET_60", "NET_90", "NO_DUE_DATE"
]


class Term(Input):
    term_type: TermType | None = None
    due_date: date | None = None


class Detail(Input):
    currency_code: str
    invoice_number: Number | None = None
    invoice_date: Annotated[date, Field(lt=date(9000, 1, 1))] | None = None
    payment_term: Term | None = None
    reference: Annotated[str, Field(max_length=120)] | None = None
    memo: Annotated[str, Field(max_length=500)] | None = None
    note: LongText | None = None
    terms_and_conditions: LongText | None = None


class BillingInfo(OpenInput):
    email_address: Email | None = None
    name: Json | None = None
    business_name: str | None = None
    language: str | None = None


class Recipient(OpenInput):
    billing_info: BillingInfo


class Line(Input):
    name: Annotated[str, Field(min_length=1, max_length=200)]
    description: Annotated[str, Field(max_length=1000)] | None = None
    quantity: Annotated[str, Field(pattern=r"^[0-9]{1,7}(\.[0-9]{1,5})?$")]
    unit_amount: Amount
    unit_of_measure: Literal["QUANTITY", "HOURS", "AMOUNT"] | None = None


class InvoiceRequest(Input):
    detail: Detail
    invoicer: Json | None = None
    configuration: Json | None = None
    primary_recipients: Annotated[list[Recipient], Field(max_length=100)] = Field(default_factory=list)
    items: Annotated[list[Line], Field(max_length=100)] = Field(default_factory=list)


def read_invoice(call: Call) -> Invoice:
    asked = read_body(call.request, InvoiceRequest)
    issued_on = asked.detail.invoice_date or call.now.date()
    return Invoice(
        id=ids.invoice_id(),
        account=call.account.id,
        created_at=call.now,
        updated_at=call.now,
        number=_number(call, asked.detail.invoice_number),
        issued_on=issued_on,
        due_on=_due_on(asked.detail.payment_term or Term(), issued_on),
        amount=_total(asked),
        recipient_email=next((each.billing_info.email_address for each in asked.primary_recipients), None),
        detail=asked.detail.model_dump(mode="json", exclude_none=True),
        parts=asked.model_dump(mode="json", exclude_none=True, exclude={"detail"}),
    )


def _number(call: Call, chosen: str | None) -> str:
    taken = {invoice.number for invoice in call.store.find(Invoice, call.account.id)}
    if chosen in taken:
        raise unprocessable("DUPLICATE_INVOICE_NUMBER", "An invoice has this number.", "/detail/invoice_number")
    return chosen or next(number for count in range(len(taken) + 1) if (number := f"{count + 1:04}") not in taken)


def _due_on(term: Term, issued_on: date) -> date | None:
    field = "/detail/payment_term/due_date"
    if term.due_date and term.due_date < issued_on:
        raise invalid(field, "The due date is before the invoice's date.")
    if term.term_type == "DUE_ON_DATE_SPECIFIED" and not term.due_date:
        raise invalid(field, "This term needs a due date.")
    if term.due_date or term.term_type in (None, "NO_DUE_DATE"):
        return term.due_date
    days = str(term.term_type).removeprefix("NET_")
    return issued_on + timedelta(days=int(days) if days.isdecimal() else 0)


def _total(asked: InvoiceRequest) -> Money:
    total = parse_money("0", asked.detail.currency_code, field="/detail/currency_code", allow_zero=True)
    for index, line in enumerate(asked.items):
        field = f"/items/{index}/unit_amount"
        if line.unit_amount.currency_code != total.currency:
            raise invalid(field, f"The invoice is in {total.currency}.")
        price = parse_money(line.unit_amount.value, total.currency, field=field, allow_zero=True)
        total = total.of(total.minor + int((Decimal(line.quantity) * price.minor).to_integral_value(ROUND_HALF_UP)))
    return total
