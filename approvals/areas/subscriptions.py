"""Subscriptions, their plans, and the products that those sell."""

from datetime import datetime
from functools import partial

from django.utils.translation import gettext_lazy as _

from approvals.areas.base import BUYER_SEES, Area, Detail, Document, Offer, Panel, Row
from approvals.areas.records import concerning, on_card, row_of, shown
from approvals.catalogue.figures import money_of
from approvals.catalogue.subscriptions.plans import price_in_words
from approvals.catalogue.subscriptions.subscribers import ActivateSubscription, CancelSubscription, SuspendSubscription
from merchants.models import Member
from merchants.wording import render
from paypal_gateway.models import Plan, Subscription
from paypal_gateway.phrases import plan_status_in_words, status_in_words

_TYPES = {"PHYSICAL": _("Physical goods"), "DIGITAL": _("Digital goods"), "SERVICE": _("Service")}
_INTERVALS = {"DAY": _("Daily"), "WEEK": _("Weekly"), "MONTH": _("Monthly"), "YEAR": _("Yearly")}
_TONES = {Subscription.ACTIVE: "good", Subscription.AWAITING_APPROVAL: "wait", Subscription.SUSPENDED: "wait"}
_CHANGES = (
    (SuspendSubscription, _("Pause")),
    (ActivateSubscription, _("Resume")),
    (CancelSubscription, _("Cancel the subscription")),
)


def _product_row(product: Document) -> Row:
    texts = product["third_party"]
    return row_of(product, title=texts["name"], about=texts["description"], status=_TYPES.get(product["type"], ""))


def _product(member: Member, product_id: str) -> Detail:
    product = shown("show_product_details", product_id=product_id)
    return Detail(
        row=_product_row(product),
        panel=Panel("areas/subscriptions/product.html", product),
        offers=[Offer("create_subscription_plan", _("New plan"), {"product_id": product_id})],
        actions=concerning("product_id", product_id),
    )


def _plan_row(plan: Document) -> Row:
    return row_of(
        plan,
        title=plan["third_party"]["name"],
        about=render(price_in_words(plan)),
        status=render(plan_status_in_words(plan["status"])),
        tone="good" if plan["status"] == Plan.ACTIVE else "idle",
    )


def _plan(member: Member, plan_id: str) -> Detail:
    plan = shown("show_subscription_plan_details", plan_id=plan_id)
    subscribe = Offer("create_subscription", _("New subscription"), {"plan_id": plan_id})
    return Detail(
        row=_plan_row(plan),
        panel=Panel("areas/subscriptions/plan.html", plan | {"price": price_in_words(plan)}),
        offers=[subscribe] if plan["status"] == Plan.ACTIVE else [],
        actions=concerning("plan_id", plan_id),
    )


def _subscription_row(subscription: Document) -> Row:
    texts = subscription["third_party"]
    return row_of(
        subscription,
        title=texts["subscriber_name"] or texts["subscriber_email"] or _("Buyer not named"),
        about=texts["plan_name"],
        status=render(status_in_words(subscription["status"])),
        tone=_TONES.get(subscription["status"], "idle"),
    )


def _subscription(member: Member, subscription_id: str) -> Detail:
    subscription = shown("show_subscription_details", subscription_id=subscription_id)
    next_at = subscription["next_billing_at"]
    readable = {
        "price": price_in_words(subscription),
        "next_billing_at": next_at and datetime.fromisoformat(next_at),
        "payments": [
            {
                "id": payment["id"],
                "amount": money_of(payment),
                "at": datetime.fromisoformat(payment["created_at"]),
                "status": status_in_words(payment["status"]),
            }
            for payment in subscription["payments"]
        ],
    }
    return Detail(
        row=_subscription_row(subscription),
        panel=Panel("areas/subscriptions/subscription.html", subscription | readable),
        offers=[
            Offer(tool.name, label, {"subscription_id": subscription_id})
            for tool, label in _CHANGES
            if subscription["status"] in tool.acts_on
        ],
        actions=concerning("subscription_id", subscription_id),
    )


_product_card = partial(on_card, area="products", tool="show_product_details", id_name="product_id", row=_product_row)
_plan_card = partial(on_card, area="plans", tool="show_subscription_plan_details", id_name="plan_id", row=_plan_row)
_subscription_card = partial(
    on_card, area="subscriptions", tool="show_subscription_details", id_name="subscription_id", row=_subscription_row
)

AREAS = (
    Area(
        slug="subscriptions",
        label=_("Subscriptions"),
        icon="repeat",
        empty=_("To start one, choose a plan and make a link for the buyer."),
        list_tool="list_subscriptions",
        reads=["show_subscription_details"],
        row=_subscription_row,
        detail=_subscription,
        offers=[Offer("create_subscription", _("New subscription"))],
        card_panels={
            "create_subscription": lambda action: _subscription_card(action) or _plan_card(action),
            **{tool.name: _subscription_card for tool, _label in _CHANGES},
        },
        labels={"subscription_id": _("Subscription"), "subscriber_email": _("The buyer's email")},
        checks={"plan_active": _("The plan takes new subscribers")},
    ),
    Area(
        slug="plans",
        label=_("Plans"),
        icon="tag",
        empty=_("A plan bills for a product again and again. Make the product first."),
        list_tool="list_subscription_plans",
        reads=["show_subscription_plan_details"],
        row=_plan_row,
        detail=_plan,
        offers=[Offer("create_subscription_plan", _("New plan"))],
        card_panels={"create_subscription_plan": lambda action: _plan_card(action) or _product_card(action)},
        labels={
            "plan_id": _("Plan"),
            "create_subscription_plan.name": _("Name"),
            "interval": _("Billed"),
            **_INTERVALS,
        },
        hints={"create_subscription_plan.name": BUYER_SEES},
    ),
    Area(
        slug="products",
        label=_("Products"),
        icon="box",
        empty=_("A product is what a subscription plan sells."),
        list_tool="list_products",
        reads=["show_product_details"],
        row=_product_row,
        detail=_product,
        offers=[Offer("create_product", _("New product"))],
        card_panels={"create_product": _product_card},
        labels={
            "product_id": _("Product"),
            "create_product.name": _("Name"),
            "create_product.type": _("Kind"),
            "create_product.description": _("Description"),
            **_TYPES,
        },
        hints={"create_product.name": BUYER_SEES},
    ),
)
