"""Plans: a product's price, and how often it is billed."""

from datetime import datetime
from typing import Annotated, Any, Literal

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from approvals.catalogue import documents, figures
from approvals.catalogue.arguments import Arguments, HyphenatedId, MoneyArguments, OneLine, Paged, personal
from approvals.catalogue.base import Assessment, Line, ReadTool
from approvals.catalogue.records import MakingTool, exists
from approvals.catalogue.subscriptions.products import ProductId
from approvals.models import Action
from merchants.wording import Message, phrase
from paypal_gateway import mirror, reads, wire, writes
from paypal_gateway.client import Json, PayPal, Request
from paypal_gateway.models import Connection, Feed, Plan, Product
from paypal_gateway.phrases import code_words, plan_status_in_words
from paypal_gateway.selectors import mirrored
from paypal_gateway.sync.scheduling import read_now

_CREATE = phrase("create_subscription_plan", _("Make a plan of {amount} {interval}"))
_LISTED = phrase("list_subscription_plans", _("Plans: {count}."))
_PLAN = phrase("show_subscription_plan_details", _("Plan {id}, {price}: {status}."))
_PRICE = phrase("plan.price", "{amount} {interval}")
_VARIES = phrase("plan.varies", _("no fixed price"))
_EVERY = {
    "DAY": phrase("plan.every.day", lambda count: ngettext("every {count} day", "every {count} days", count)),
    "WEEK": phrase("plan.every.week", lambda count: ngettext("every {count} week", "every {count} weeks", count)),
    "MONTH": phrase("plan.every.month", lambda count: ngettext("every {count} month", "every {count} months", count)),
    "YEAR": phrase("plan.every.year", lambda count: ngettext("every {count} year", "every {count} years", count)),
}
_EVERY_OTHER_UNIT = phrase("plan.every", _("every {count} {units}"))
_each = code_words("each", {"DAY": _("a day"), "WEEK": _("a week"), "MONTH": _("a month"), "YEAR": _("a year")})


def billing_of(plan: Plan | None) -> dict[str, Any]:
    if plan is None or plan.amount is None:
        return {}
    return figures.price(plan.amount) | {"interval": plan.interval, "interval_count": plan.interval_count}


def price_in_words(document: dict[str, Any]) -> Message:
    """Of a document that holds `billing_of`."""
    if "amount" not in document:
        return _VARIES()
    unit, count = document["interval"], document["interval_count"]
    several = _EVERY[unit](count=count) if unit in _EVERY else _EVERY_OTHER_UNIT(count=count, units=unit)
    interval = _each(unit) if count == 1 else several
    return _PRICE(amount=figures.money_of(document), interval=interval)


def plan_document(plan: Plan) -> dict[str, Any]:
    ids = {"plan_id": plan.paypal_id, "product_id": plan.product_id or None}
    return documents.common(plan) | ids | billing_of(plan) | {"third_party": {"name": plan.name}}


class PlanArguments(MoneyArguments):
    product_id: ProductId
    name: Annotated[str, OneLine] = personal("Buyers see this.", max_length=127)
    interval: Literal["DAY", "WEEK", "MONTH", "YEAR"]


class CreateSubscriptionPlan(MakingTool[PlanArguments, Plan]):
    name = "create_subscription_plan"
    description = _("Make a plan that bills for a product again and again.")
    arguments = PlanArguments
    model = Plan
    id_name = "plan_id"
    has_amount = True

    def sentence(self, arguments: PlanArguments) -> Message:
        return _CREATE(amount=arguments.money, interval=_each(arguments.interval))

    def assess(self, action: Action, arguments: PlanArguments) -> Assessment:
        product = mirrored(Product, action.connection, arguments.product_id)
        lines = [Line(amount=arguments.money)] if product else []
        return Assessment(checks=[exists(product, arguments.product_id)], lines=lines)

    def refresh(self, paypal: PayPal, arguments: PlanArguments) -> None:
        reads.read_product(paypal, arguments.product_id)

    def request(self, action: Action, arguments: PlanArguments) -> Request:
        return writes.create_plan(
            product_id=arguments.product_id,
            name=arguments.name,
            amount=arguments.money,
            interval=arguments.interval,
            reference=action.reference,
        )

    def find(self, paypal: PayPal, action: Action, arguments: PlanArguments) -> None:
        reads.find_plan(paypal, action.reference, product_id=arguments.product_id)

    def matches(self, row: Plan, arguments: PlanArguments) -> bool:
        return (row.amount, row.interval) == (arguments.money, arguments.interval)

    def store(self, connection: Connection, answer: Json, *, read_at: datetime) -> Plan:
        return mirror.store_plan(connection, wire.Plan.read(answer), read_at=read_at)

    def document(self, row: Plan) -> dict[str, Any]:
        return plan_document(row)


class ListSubscriptionPlans(ReadTool[Paged]):
    name = "list_subscription_plans"
    description = _("List subscription plans.")
    arguments = Paged

    def run(self, connection: Connection, arguments: Paged) -> dict[str, Any]:
        read_now(connection, Feed.PLANS)
        plans = Plan.objects.filter(connection=connection).order_by("-created_at", "-pk")
        page = documents.page_of(plans, arguments, plan_document)
        return page | {"count": plans.count(), **figures.freshness(connection, Feed.PLANS)}

    def sentence(self, result: dict[str, Any]) -> Message:
        return figures.paragraph(_LISTED(count=result["count"]), figures.how_fresh(result, Feed.PLANS))


class PlanId(Arguments):
    plan_id: HyphenatedId


class ShowSubscriptionPlanDetails(ReadTool[PlanId]):
    name = "show_subscription_plan_details"
    description = _("Show a subscription plan.")
    arguments = PlanId

    def run(self, connection: Connection, arguments: PlanId) -> dict[str, Any]:
        return plan_document(self.need(Plan, connection, arguments.plan_id))

    def sentence(self, result: dict[str, Any]) -> Message:
        return _PLAN(id=result["id"], price=price_in_words(result), status=plan_status_in_words(result["status"]))


TOOLS = (CreateSubscriptionPlan(), ListSubscriptionPlans(), ShowSubscriptionPlanDetails())
