"""A buyer's subscription to a plan."""

from datetime import datetime
from typing import Any

from django.utils.translation import gettext_lazy as _

from approvals.catalogue import documents, figures
from approvals.catalogue.arguments import Address, Arguments, HyphenatedId, Paged, WriteArguments, personal
from approvals.catalogue.base import Assessment, Check, Line, ReadTool, W
from approvals.catalogue.records import ChangingTool, MakingTool, RecordTool, exists
from approvals.catalogue.subscriptions.plans import billing_of
from approvals.models import Action
from audit.format import timestamp
from merchants.wording import Message, phrase
from paypal_gateway import mirror, reads, wire, writes
from paypal_gateway.client import Json, PayPal, Request
from paypal_gateway.models import Connection, Plan, Subscription
from paypal_gateway.phrases import status_in_words
from paypal_gateway.selectors import mirrored, renewals_of

_MOST_PAYMENTS = 24

_CREATE = phrase("create_subscription", _("Make a subscription link for plan {plan_id}"))
_SUSPEND = phrase("suspend_subscription", _("Pause subscription {subscription_id}"))
_ACTIVATE = phrase("activate_subscription", _("Resume subscription {subscription_id}"))
_CANCEL = phrase("cancel_subscription", _("Cancel subscription {subscription_id} for good"))
_LISTED = phrase("list_subscriptions", _("Subscriptions: {count}. Active: {active}."))
_SUBSCRIPTION = phrase("show_subscription_details", _("Subscription {id}: {status}."))
_NEXT = phrase("subscription.next", _("Its next payment is on {at}."))
_INACTIVE = phrase("check.plan_inactive", _("This plan takes no new subscribers. Choose an active one."))
_ALREADY = phrase("check.subscription_already", _("This subscription is {status} already, so nothing needs doing."))
_WRONG_STATUS = phrase("check.subscription_status", _("That cannot be done to a subscription that is {status}."))


def subscription_document(subscription: Subscription, plan: Plan | None) -> dict[str, Any]:
    return documents.common(subscription) | {
        "subscription_id": subscription.paypal_id,
        "plan_id": subscription.plan_id or None,
        **billing_of(plan),
        "approval_url": subscription.approval_url or None,
        "next_billing_at": subscription.next_billing_at and timestamp(subscription.next_billing_at),
        "failed_payments": subscription.failed_payments,
        "third_party": {
            "subscriber_name": subscription.subscriber_name,
            "subscriber_email": subscription.subscriber_email,
            "plan_name": plan.name if plan else "",
        },
    }


def with_its_plan(subscription: Subscription) -> dict[str, Any]:
    return subscription_document(subscription, mirrored(Plan, subscription.connection, subscription.plan_id))


class _SubscriptionTool(RecordTool[W, Subscription]):
    model = Subscription
    id_name = "subscription_id"

    def store(self, connection: Connection, answer: Json, *, read_at: datetime) -> Subscription:
        return mirror.store_subscription(connection, wire.Subscription.read(answer), read_at=read_at)

    def document(self, row: Subscription) -> dict[str, Any]:
        return with_its_plan(row)


class SubscriptionArguments(WriteArguments):
    plan_id: HyphenatedId
    subscriber_email: Address | None = personal("The buyer's email address.", max_length=254, default=None)


class CreateSubscription(_SubscriptionTool[SubscriptionArguments], MakingTool[SubscriptionArguments, Subscription]):
    name = "create_subscription"
    description = _("Make a link at which a buyer subscribes to a plan.")
    arguments = SubscriptionArguments

    def sentence(self, arguments: SubscriptionArguments) -> Message:
        return _CREATE(plan_id=arguments.plan_id)

    def assess(self, action: Action, arguments: SubscriptionArguments) -> Assessment:
        plan = mirrored(Plan, action.connection, arguments.plan_id)
        checks = [exists(plan, arguments.plan_id)]
        if plan is None:
            return Assessment(checks=checks)
        checks.append(Check("plan_active", plan.status == Plan.ACTIVE, _INACTIVE(), look_up_first=True))
        return Assessment(checks=checks, lines=[Line()], seen=frozenset({f"price:{plan.amount}"}))

    def refresh(self, paypal: PayPal, arguments: SubscriptionArguments) -> None:
        reads.read_plan(paypal, arguments.plan_id)

    def request(self, action: Action, arguments: SubscriptionArguments) -> Request:
        return writes.create_subscription(
            plan_id=arguments.plan_id, subscriber_email=arguments.subscriber_email, reference=action.reference
        )

    def matches(self, row: Subscription, arguments: SubscriptionArguments) -> bool:
        return row.plan_id == arguments.plan_id


class ChangeArguments(WriteArguments):
    subscription_id: HyphenatedId


class _Change(_SubscriptionTool[ChangeArguments], ChangingTool[ChangeArguments, Subscription]):
    arguments = ChangeArguments
    refusal = _WRONG_STATUS


class SuspendSubscription(_Change):
    name = "suspend_subscription"
    description = _("Pause a subscription's payments.")
    acts_on = frozenset({Subscription.ACTIVE})
    leads_to = frozenset({Subscription.SUSPENDED})
    refusals = dict.fromkeys(leads_to, _ALREADY)

    def sentence(self, arguments: ChangeArguments) -> Message:
        return _SUSPEND(subscription_id=arguments.subscription_id)

    def request(self, action: Action, arguments: ChangeArguments) -> Request:
        return writes.suspend_subscription(subscription_id=arguments.subscription_id)


class ActivateSubscription(_Change):
    name = "activate_subscription"
    description = _("Resume a paused subscription.")
    acts_on = frozenset({Subscription.SUSPENDED})
    leads_to = frozenset({Subscription.ACTIVE})
    refusals = dict.fromkeys(leads_to, _ALREADY)

    def sentence(self, arguments: ChangeArguments) -> Message:
        return _ACTIVATE(subscription_id=arguments.subscription_id)

    def request(self, action: Action, arguments: ChangeArguments) -> Request:
        return writes.activate_subscription(subscription_id=arguments.subscription_id)


class CancelSubscription(_Change):
    name = "cancel_subscription"
    description = _("End a subscription for good.")
    acts_on = frozenset({Subscription.ACTIVE, Subscription.SUSPENDED})
    leads_to = frozenset({Subscription.CANCELLED})
    refusals = dict.fromkeys(Subscription.ENDED, _ALREADY)

    def sentence(self, arguments: ChangeArguments) -> Message:
        return _CANCEL(subscription_id=arguments.subscription_id)

    def request(self, action: Action, arguments: ChangeArguments) -> Request:
        return writes.cancel_subscription(subscription_id=arguments.subscription_id)


class ListSubscriptions(ReadTool[Paged]):
    name = "list_subscriptions"
    description = _("List subscriptions.")
    arguments = Paged

    def run(self, connection: Connection, arguments: Paged) -> dict[str, Any]:
        rows = Subscription.objects.filter(connection=connection).order_by("-created_at", "-pk")
        plans = {plan.paypal_id: plan for plan in Plan.objects.filter(connection=connection)}
        page = documents.page_of(rows, arguments, lambda row: subscription_document(row, plans.get(row.plan_id)))
        return page | {"count": rows.count(), "active": rows.filter(status=Subscription.ACTIVE).count()}

    def sentence(self, result: dict[str, Any]) -> Message:
        return _LISTED(count=result["count"], active=result["active"])


class SubscriptionId(Arguments):
    subscription_id: HyphenatedId


class ShowSubscriptionDetails(ReadTool[SubscriptionId]):
    name = "show_subscription_details"
    description = _("Show a subscription, with its latest payments.")
    arguments = SubscriptionId

    def run(self, connection: Connection, arguments: SubscriptionId) -> dict[str, Any]:
        subscription = self.need(Subscription, connection, arguments.subscription_id)
        latest = renewals_of(subscription).reverse()[:_MOST_PAYMENTS]
        payments = [documents.common(payment) | {"capture_id": payment.paypal_id} for payment in latest]
        return with_its_plan(subscription) | {"payments": payments}

    def sentence(self, result: dict[str, Any]) -> Message:
        next_at = result["next_billing_at"]
        return figures.paragraph(
            _SUBSCRIPTION(id=result["id"], status=status_in_words(result["status"])),
            _NEXT(at=datetime.fromisoformat(next_at)) if next_at else None,
        )


TOOLS = (
    CreateSubscription(),
    SuspendSubscription(),
    ActivateSubscription(),
    CancelSubscription(),
    ListSubscriptions(),
    ShowSubscriptionDetails(),
)
