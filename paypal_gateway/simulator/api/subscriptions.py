"""Subscriptions: created by the merchant, approved by the buyer, then billed until they end."""

from typing import Annotated, Literal

from pydantic import Field

from .. import ids
from ..call import Call
from ..clock import in_seconds
from ..errors import unprocessable
from ..idempotency import once
from ..inputs import Email, Input, Instant, OpenInput, read_body, read_query
from ..messages import Json, Response, json_response, present
from ..records import Capture
from ..routing import Routes
from . import captures, plans, products
from .order_request import Context
from .subscription_state import PATH, Status, Subscription, move, render

routes = Routes()

_ONE = f"{PATH}/{{subscription_id}}"

ReasonText = Annotated[str, Field(min_length=1, max_length=128)]


class Subscriber(OpenInput):
    email_address: Email | None = None


class SubscriptionRequest(Input):
    plan_id: str
    quantity: Literal["1"] = "1"
    custom_id: Annotated[str, Field(pattern=r"^[\x20-\x7E]{1,127}$")] | None = None
    subscriber: Subscriber = Field(default_factory=Subscriber)
    application_context: Context = Field(default_factory=Context)


class Reason(Input):
    reason: ReasonText


class OptionalReason(Input):
    reason: ReasonText | None = None


class Period(Input):
    start_time: Instant
    end_time: Instant


@routes.api(f"POST {PATH}", "create_subscription")
def create_subscription(call: Call) -> Response:
    subscription, is_new = once(call, Subscription, products.KEYS_REMEMBERED, lambda: _create(call))
    return json_response(call.as_preferred(render(call, subscription)), 201 if is_new else 200)


@routes.api(f"GET {_ONE}", "get_subscription")
def get_subscription(call: Call, subscription_id: str) -> Response:
    subscription = call.fetch(Subscription, subscription_id)
    shown = render(call, subscription)
    if "plan" in call.request.query.get("fields", "").split(","):
        shown["plan"] = plans.render(call, call.fetch(plans.Plan, subscription.plan_id))
    return json_response(shown)


@routes.api(f"POST {_ONE}/suspend", "suspend_subscription")
def suspend_subscription(call: Call, subscription_id: str) -> Response:
    return _change(call, subscription_id, ["ACTIVE"], "SUSPENDED", read_body(call.request, Reason).reason)


@routes.api(f"POST {_ONE}/activate", "activate_subscription")
def activate_subscription(call: Call, subscription_id: str) -> Response:
    return _change(call, subscription_id, ["SUSPENDED"], "ACTIVE", read_body(call.request, OptionalReason).reason)


@routes.api(f"POST {_ONE}/cancel", "cancel_subscription")
def cancel_subscription(call: Call, subscription_id: str) -> Response:
    return _change(call, subscription_id, ["ACTIVE", "SUSPENDED"], "CANCELLED", read_body(call.request, Reason).reason)


@routes.api(f"GET {_ONE}/transactions", "list_subscription_transactions")
def list_transactions(call: Call, subscription_id: str) -> Response:
    period = read_query(call.request, Period)
    subscription = call.fetch(Subscription, subscription_id)
    sales = [call.fetch(Capture, capture_id) for capture_id in subscription.capture_ids]
    within = [sale for sale in sales if period.start_time <= sale.created_at.replace(microsecond=0) <= period.end_time]
    return json_response({"transactions": [_render_sale(call, sale, subscription) for sale in within]})


def _create(call: Call) -> Subscription:
    asked = read_body(call.request, SubscriptionRequest)
    plan = call.fetch(plans.Plan, asked.plan_id)
    if plan.asked.status != "ACTIVE":
        raise unprocessable("PLAN_STATUS_INVALID", "The plan is not active.", "/plan_id")
    subscription = Subscription(
        id=ids.subscription_id(),
        account=call.account.id,
        created_at=call.now,
        updated_at=call.now,
        status_changed_at=call.now,
        paid_until=call.now,
        plan_id=plan.id,
        custom_id=asked.custom_id,
        subscriber_email=asked.subscriber.email_address,
        return_url=asked.application_context.return_url,
    )
    move(call, subscription, "APPROVAL_PENDING")
    return subscription


def _change(call: Call, subscription_id: str, before: list[Status], after: Status, reason: str | None) -> Response:
    subscription = call.fetch(Subscription, subscription_id)
    if subscription.status not in before:
        raise unprocessable("SUBSCRIPTION_STATUS_INVALID", f"The subscription is {subscription.status}.")
    move(call, subscription, after, note=reason)
    call.took_effect(subscription.id)
    return Response(204)


def _render_sale(call: Call, sale: Capture, subscription: Subscription) -> Json:
    return present(
        id=sale.id,
        status=captures.shown_status(call, sale),
        amount_with_breakdown={
            "gross_amount": sale.amount.wire(),
            "fee_amount": sale.fee.wire(),
            "net_amount": sale.amount.of(sale.amount.minor - sale.fee.minor).wire(),
        },
        payer_name=subscription.payer.name_parts if subscription.payer else None,
        payer_email=subscription.payer.email if subscription.payer else None,
        time=in_seconds(sale.created_at),
    )
