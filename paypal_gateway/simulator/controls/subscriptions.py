"""A subscription made elsewhere, the buyer's approval of one from its page or from a script, and renewals."""

from dataclasses import replace
from html import escape
from typing import Annotated, Literal

from pydantic import Field

from .. import ids
from ..api.plans import Cycle, Plan, PlanRequest
from ..api.products import Product, record_id
from ..api.subscription_state import BUYER_PAGE, Subscription, bill, move, record
from ..call import Call
from ..errors import unprocessable
from ..inputs import ShortText, read_body
from ..messages import Response, json_response
from ..money import parse_money
from ..records import Account
from ..routing import Routes
from .fields import Approval, Backdatable, Notifying
from .pages import button, page, way_back

routes = Routes()


class Renewal(Notifying):
    outcome: Literal["complete", "fail"] = "complete"


class OutsideSubscription(Approval, Backdatable):
    account: str
    subscription_id: Annotated[str, Field(pattern=r"^I-[A-Z0-9]{12}$")] | None = None
    product: ShortText
    plan: ShortText
    amount: str
    currency: str


@routes.control("POST /_sim/subscriptions")
def make_subscription(call: Call) -> Response:
    """A product, its monthly plan and one subscriber, who has paid every month since."""
    asked = read_body(call.request, OutsideSubscription)
    subscription = call.store.get(Subscription, asked.subscription_id or "") or _subscribe(call, asked)
    plan = call.fetch(Plan, subscription.plan_id)
    return json_response({"product_id": plan.asked.product_id, "plan_id": plan.id, "subscription_id": subscription.id})


@routes.control("POST /_sim/subscriptions/{subscription_id}/approve")
def approve_subscription(call: Call, subscription_id: str) -> Response:
    subscription = call.fetch(Subscription, subscription_id)
    sale_id = _approve(call, subscription, read_body(call.request, Approval))
    return json_response({"sale_id": sale_id, "status": subscription.status})


@routes.control("POST /_sim/subscriptions/{subscription_id}/renew")
def renew_subscription(call: Call, subscription_id: str) -> Response:
    """After a suspension or a cancellation, this is the payment that was already on its way."""
    asked = read_body(call.request, Renewal)
    subscription = call.fetch(Subscription, subscription_id)
    if subscription.payer is None or subscription.status == "EXPIRED":
        raise unprocessable("NOT_RENEWABLE", f"The subscription is {subscription.status}.")
    sale_id = None
    if asked.outcome == "complete":
        sale_id = bill(call, subscription, subscription.payer, notify=asked.notify)
    else:
        subscription.failed_payments += 1
        record(call, subscription, "PAYMENT.FAILED", notify=asked.notify)
        threshold = call.fetch(Plan, subscription.plan_id).asked.payment_preferences.payment_failure_threshold
        if subscription.status == "ACTIVE" and 0 < threshold <= subscription.failed_payments:
            move(call, subscription, "SUSPENDED", notify=asked.notify)
    return json_response({"sale_id": sale_id, "status": subscription.status})


@routes.control(f"GET {BUYER_PAGE}")
@routes.control(f"POST {BUYER_PAGE}")
def buyer_page(call: Call) -> Response:
    subscription = call.store.get(Subscription, call.request.query.get("ba_token", ""))
    if subscription is None:
        return page("<h1>This subscription is unknown.</h1>", 404)
    if call.request.method == "POST":
        _approve(call, subscription, Approval())
    plan = call.fetch(Plan, subscription.plan_id)
    regular = plan.cycles[-1]
    period = f"{regular.terms.frequency.interval_count} × {regular.terms.frequency.interval_unit.lower()}"
    step = button("Subscribe")
    if subscription.payer:
        step = f'<p role="status">This subscription is {subscription.status.lower()}.</p>'
        step += way_back(subscription.return_url, subscription_id=subscription.id)
    return page(f'<h1>{regular.price}</h1><p dir="auto">{escape(plan.asked.name)}</p><p>Period: {period}</p>{step}')


def _approve(call: Call, subscription: Subscription, asked: Approval) -> str | None:
    """Bills the first period. A second approval changes nothing."""
    if subscription.payer:
        return None
    subscription.payer, subscription.paid_until = asked.payer(subscription.subscriber_email), call.now
    move(call, subscription, "ACTIVE", notify=asked.notify)
    return bill(call, subscription, subscription.payer, notify=asked.notify)


def _subscribe(call: Call, asked: OutsideSubscription) -> Subscription:
    then = replace(call, now=asked.moment(call))
    plan = _monthly_plan(then, asked)
    subscription = Subscription(
        id=asked.subscription_id or ids.subscription_id(),
        account=plan.account,
        created_at=then.now,
        updated_at=then.now,
        status_changed_at=then.now,
        paid_until=then.now,
        plan_id=plan.id,
        custom_id=None,
        subscriber_email=None,
        return_url=None,
    )
    _approve(then, subscription, asked)
    while subscription.paid_until <= call.now:
        bill(replace(call, now=subscription.paid_until), subscription, asked.payer(), notify=asked.notify)
    return subscription


def _monthly_plan(call: Call, asked: OutsideSubscription) -> Plan:
    account, product_id = call.fetch(Account, asked.account).id, ids.product_id()
    price = parse_money(asked.amount, asked.currency, field="amount")
    shown = {"id": product_id, "name": asked.product, "type": "PHYSICAL"}
    call.store.save(Product(id=record_id(account, product_id), account=account, created_at=call.now, shown=shown))
    cycle = {
        "frequency": {"interval_unit": "MONTH"},
        "tenure_type": "REGULAR",
        "sequence": 1,
        "total_cycles": 0,
        "pricing_scheme": {"fixed_price": price.wire()},
    }
    terms = PlanRequest.model_validate(
        {"product_id": product_id, "name": asked.plan, "billing_cycles": [cycle], "payment_preferences": {}}
    )
    cycles = [Cycle(terms.billing_cycles[0], price)]
    plan = Plan(id=ids.plan_id(), account=account, created_at=call.now, asked=terms, cycles=cycles)
    call.store.save(plan)
    return plan
