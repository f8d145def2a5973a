"""Products, plans, subscriptions and their renewals."""

from datetime import datetime

from paypal_gateway import wire
from paypal_gateway.mirror.base import upsert
from paypal_gateway.models import Connection, Payment, Plan, Product, Subscription


def store_product(connection: Connection, product: wire.Product, *, read_at: datetime) -> Product:
    return upsert(
        Product,
        connection,
        product.id,
        status=Product.ACTIVE,
        created_at=product.create_time,
        read_at=read_at,
        current={"name": product.name, "description": product.description},
        type=product.type,
    )


def store_plan(connection: Connection, plan: wire.Plan, *, read_at: datetime) -> Plan:
    regular = plan.regular
    return upsert(
        Plan,
        connection,
        plan.id,
        status=plan.status,
        amount=regular.price,
        created_at=plan.create_time,
        read_at=read_at,
        current={"name": plan.name},
        reference=wire.reference_in(plan.description),
        product_id=plan.product_id,
        interval=regular.interval,
        interval_count=regular.interval and regular.interval_count,
    )


def store_subscription(connection: Connection, subscription: wire.Subscription, *, read_at: datetime) -> Subscription:
    status, billing = subscription.status, subscription.billing_info
    return upsert(
        Subscription,
        connection,
        subscription.id,
        status=status,
        created_at=subscription.create_time,
        read_at=read_at,
        current={
            "approval_url": subscription.link("approve") if status == Subscription.AWAITING_APPROVAL else "",
            "next_billing_at": billing.next_billing_time if status == Subscription.ACTIVE else None,
            "last_paid_at": billing.last_paid_at,
            "failed_payments": billing.failed_payments_count,
        },
        reference=wire.reference_in(subscription.custom_id),
        plan_id=subscription.plan_id,
        subscriber_name=subscription.subscriber.name.full,
        subscriber_email=subscription.subscriber.email_address,
    )


def store_renewal(subscription: Subscription, renewal: wire.Renewal, *, read_at: datetime) -> Payment:
    """Whatever the subscription's state: money can arrive after a cancellation."""
    return upsert(
        Payment,
        subscription.connection,
        renewal.id,
        status=renewal.status,
        amount=renewal.amount,
        created_at=renewal.time,
        read_at=read_at,
        subscription_id=subscription.paypal_id,
        fee_minor=wire.minor_in(renewal.amount.currency, renewal.fee),
        payer_name=renewal.payer_name.full,
        payer_email=renewal.payer_email,
    )
