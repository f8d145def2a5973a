"""Products, plans and subscriptions."""

from typing import Annotated

from pydantic import AliasPath, Field

from paypal_gateway.wire.base import Amount, Id, Linked, Moment, Resource, Text

# Whoever makes a product may choose its id.
_ProductId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-][A-Za-z0-9_.-]{0,63}$")]


class Product(Resource):
    id: _ProductId
    name: Text
    type: Id | None = None
    description: Text = ""
    create_time: Moment | None = None


class _Cycle(Resource):
    tenure_type: Text = ""
    interval: Id | None = Field(None, validation_alias=AliasPath("frequency", "interval_unit"))
    interval_count: int = Field(1, ge=1, le=999, validation_alias=AliasPath("frequency", "interval_count"))
    price: Amount | None = Field(None, validation_alias=AliasPath("pricing_scheme", "fixed_price"))


class Plan(Resource):
    id: Id
    status: Id
    name: Text
    product_id: _ProductId | None = None
    description: Text = ""
    billing_cycles: list[_Cycle] = []
    create_time: Moment | None = None

    @property
    def regular(self) -> _Cycle:
        return next((cycle for cycle in self.billing_cycles if cycle.tenure_type == "REGULAR"), _Cycle())


class PlanPage(Linked):
    plans: list[Plan] = []


class _Name(Resource):
    given_name: Text = ""
    surname: Text = ""

    @property
    def full(self) -> str:
        return f"{self.given_name} {self.surname}".strip()


class _Subscriber(Resource):
    name: _Name = _Name()
    email_address: Text = ""


class _Billing(Resource):
    next_billing_time: Moment | None = None
    last_paid_at: Moment | None = Field(None, validation_alias=AliasPath("last_payment", "time"))
    failed_payments_count: int = Field(0, ge=0, le=999)


class Subscription(Linked):
    id: Id
    status: Id
    plan_id: Id | None = None
    custom_id: Text = ""
    subscriber: _Subscriber = _Subscriber()
    billing_info: _Billing = _Billing()
    create_time: Moment | None = None


class Renewal(Resource):
    id: Id
    status: Id
    amount: Amount = Field(validation_alias=AliasPath("amount_with_breakdown", "gross_amount"))
    fee: Amount | None = Field(None, validation_alias=AliasPath("amount_with_breakdown", "fee_amount"))
    payer_name: _Name = _Name()
    payer_email: Text = ""
    time: Moment | None = None


class Renewals(Resource):
    transactions: list[Renewal] = []
