"""Reads a create-order request, and checks its sums."""

from typing import Annotated, Literal

from pydantic import Field

from .. import ids
from ..call import Call
from ..errors import Refusal, unprocessable
from ..inputs import Amount, Email, Input, OpenInput, ShortText, read_body
from ..money import Money, parse_money
from ..records import Item, Order
from .vault import payer_behind

_UNIT = "/purchase_units/0"
_DEDUCTIONS = ("shipping_discount", "discount")

Part = Literal["item_total", "tax_total", "shipping", "handling", "insurance", "shipping_discount", "discount"]


class Total(Amount):
    breakdown: dict[Part, Amount] = Field(default_factory=dict)


class Line(OpenInput):
    name: ShortText
    quantity: Annotated[str, Field(pattern=r"^[1-9][0-9]{0,9}$")]
    unit_amount: Amount
    tax: Amount | None = None


class PurchaseUnit(OpenInput):
    amount: Total
    items: list[Line] = Field(default_factory=list)
    reference_id: Annotated[str, Field(min_length=1, max_length=256)] = "default"
    description: ShortText | None = None
    invoice_id: ShortText | None = None
    custom_id: ShortText | None = None


class Context(OpenInput):
    return_url: str | None = None


class ExpectedBuyer(OpenInput):
    email_address: Email | None = None


class Wallet(ExpectedBuyer):
    experience_context: Context = Field(default_factory=Context)
    vault_id: str | None = None


class PaymentSource(Input):
    paypal: Wallet


class OrderRequest(OpenInput):
    intent: Literal["CAPTURE", "AUTHORIZE"]
    purchase_units: Annotated[list[PurchaseUnit], Field(min_length=1, max_length=10)]
    payment_source: PaymentSource | None = None
    payer: ExpectedBuyer = Field(default_factory=ExpectedBuyer)
    application_context: Context = Field(default_factory=Context)


def read_order(call: Call) -> Order:
    """One that names a saved wallet is approved already."""
    asked = read_body(call.request, OrderRequest)
    _require_supported(asked)
    unit = asked.purchase_units[0]
    currency = unit.amount.currency_code
    breakdown: dict[str, Money] = {
        part: _money(amount, currency, f"amount/breakdown/{part}") for part, amount in unit.amount.breakdown.items()
    }
    context = asked.payment_source.paypal.experience_context if asked.payment_source else asked.application_context
    wallet_email = asked.payment_source.paypal.email_address if asked.payment_source else None
    order = Order(
        id=ids.resource_id(),
        account=call.account.id,
        created_at=call.now,
        updated_at=call.now,
        status="PAYER_ACTION_REQUIRED" if asked.payment_source else "CREATED",
        amount=_money(unit.amount, currency, "amount", allow_zero=False),
        breakdown=breakdown,
        items=[_item(line, currency, f"items/{index}") for index, line in enumerate(unit.items)],
        reference_id=unit.reference_id,
        description=unit.description,
        invoice_id=unit.invoice_id,
        custom_id=unit.custom_id,
        return_url=context.return_url,
        buyer_email=wallet_email or asked.payer.email_address,
    )
    _require_sums(order)
    if asked.payment_source and (vault_id := asked.payment_source.paypal.vault_id):
        order.status, order.payer = "APPROVED", payer_behind(call, vault_id)
    return order


def _require_supported(asked: OrderRequest) -> None:
    if asked.intent != "CAPTURE":
        raise unprocessable("UNSUPPORTED_INTENT", "The simulator has no authorizations.", "/intent")
    if len(asked.purchase_units) > 1:
        raise Refusal(400, "The simulator takes one purchase unit.", issue="NOT_SUPPORTED", field="/purchase_units")


def _item(line: Line, currency: str, place: str) -> Item:
    return Item(
        name=line.name,
        quantity=int(line.quantity),
        unit_amount=_money(line.unit_amount, currency, f"{place}/unit_amount"),
        tax=_money(line.tax, currency, f"{place}/tax") if line.tax else None,
    )


def _money(amount: Amount, currency: str, place: str, *, allow_zero: bool = True) -> Money:
    field = f"{_UNIT}/{place}/value"
    if amount.currency_code != currency:
        raise unprocessable("MULTI_CURRENCY_ORDER", f"The order is in {currency}.", field)
    issues = {"DECIMALS_NOT_SUPPORTED": "DECIMAL_PRECISION"}
    return parse_money(amount.value, currency, field=field, allow_zero=allow_zero, issues=issues)


def _require_sums(order: Order) -> None:
    lines = {
        "item_total": [item.total.minor for item in order.items],
        "tax_total": [item.tax.minor * item.quantity for item in order.items if item.tax],
    }
    for part, amounts in lines.items():
        field = f"{_UNIT}/amount/breakdown/{part}"
        if amounts and part not in order.breakdown:
            raise unprocessable(f"{part.upper()}_REQUIRED", f"These items need {part} in the breakdown.", field)
        if amounts and order.breakdown[part].minor != sum(amounts):
            raise unprocessable(f"{part.upper()}_MISMATCH", f"The items make {order.amount.of(sum(amounts))}.", field)
    total = sum(-money.minor if part in _DEDUCTIONS else money.minor for part, money in order.breakdown.items())
    if order.breakdown and total != order.amount.minor:
        raise unprocessable("AMOUNT_MISMATCH", f"The breakdown makes {order.amount.of(total)}.", f"{_UNIT}/amount")
