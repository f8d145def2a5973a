"""A subscription as it is kept, billed, shown and announced."""

import calendar
from datetime import datetime, timedelta
from typing import Literal

from pydantic import Field

from ..call import Call
from ..clock import in_seconds
from ..events import announce
from ..messages import Json, present
from ..records import Bill, Capture, Payer
from ..store import Record
from . import captures
from .plans import Frequency, Plan

PATH = "/v1/billing/subscriptions"
BUYER_PAGE = "/webapps/billing/subscriptions"

Status = Literal["APPROVAL_PENDING", "ACTIVE", "SUSPENDED", "CANCELLED", "EXPIRED"]
_EVENTS = {"APPROVAL_PENDING": "CREATED", "ACTIVE": "ACTIVATED"}


class Subscription(Record):
    status: Status = "APPROVAL_PENDING"
    status_note: str | None = None
    status_changed_at: datetime
    updated_at: datetime
    plan_id: str
    custom_id: str | None
    subscriber_email: str | None
    return_url: str | None
    payer: Payer | None = None
    periods_billed: int = 0
    paid_until: datetime
    failed_payments: int = 0
    capture_ids: list[str] = Field(default_factory=list)


def move(
    call: Call, subscription: Subscription, status: Status, *, note: str | None = None, notify: bool = True
) -> None:
    subscription.status, subscription.status_note, subscription.status_changed_at = status, note, call.now
    record(call, subscription, _EVENTS.get(status, status), notify=notify)


def record(call: Call, subscription: Subscription, change: str, *, notify: bool) -> None:
    subscription.updated_at = call.now
    call.store.save(subscription)
    if notify:
        announce(
            call,
            subscription.account,
            f"BILLING.SUBSCRIPTION.{change}",
            summary=f"Subscription {subscription.id} has the status {subscription.status}.",
            resource_type="subscription",
            resource=render(call, subscription),
            transaction_ids=[subscription.id],
        )


def bill(call: Call, subscription: Subscription, payer: Payer, *, notify: bool) -> str | None:
    """Bills the next period, or ends a subscription whose plan has run out. Returns the sale's id, if there is one."""
    plan = call.fetch(Plan, subscription.plan_id)
    cycle = plan.cycle_after(subscription.periods_billed)
    if cycle is None:
        if subscription.status == "ACTIVE":
            move(call, subscription, "EXPIRED", notify=notify)
        return None
    subscription.periods_billed += 1
    subscription.paid_until = _period_after(subscription.paid_until, cycle.terms.frequency)
    subscription.failed_payments, subscription.updated_at = 0, call.now
    sale_id = None
    if cycle.price.minor:
        owed = Bill("subscription", subscription.id, plan.asked.name, custom_id=subscription.custom_id)
        sale = captures.collect(call, subscription.account, owed, cycle.price, payer)
        subscription.capture_ids.append(sale_id := sale.id)
        if notify:
            _announce_sale(call, sale, subscription)
    call.store.save(subscription)
    return sale_id


def render(call: Call, subscription: Subscription) -> Json:
    payer, path = subscription.payer, f"{PATH}/{subscription.id}"
    subscriber = present(email_address=subscription.subscriber_email)
    links = [call.link("self", path)]
    if payer:
        subscriber = {"email_address": payer.email, "payer_id": payer.id, "name": payer.name_parts}
    else:
        links.append(call.link("approve", f"{BUYER_PAGE}?ba_token={subscription.id}"))
    return present(
        id=subscription.id,
        plan_id=subscription.plan_id,
        status=subscription.status,
        status_change_note=subscription.status_note,
        status_update_time=in_seconds(subscription.status_changed_at),
        start_time=in_seconds(subscription.created_at),
        quantity="1",
        custom_id=subscription.custom_id,
        subscriber=subscriber or None,
        billing_info=_render_billing(call, subscription) if payer else None,
        create_time=in_seconds(subscription.created_at),
        update_time=in_seconds(subscription.updated_at),
        links=links,
    )


def _render_billing(call: Call, subscription: Subscription) -> Json:
    plan = call.fetch(Plan, subscription.plan_id)
    last = call.fetch(Capture, subscription.capture_ids[-1]) if subscription.capture_ids else None
    renews = subscription.status == "ACTIVE" and plan.cycle_after(subscription.periods_billed)
    return present(
        outstanding_balance=plan.cycles[-1].price.of(0).wire(),
        last_payment={"amount": last.amount.wire(), "time": in_seconds(last.created_at)} if last else None,
        next_billing_time=in_seconds(subscription.paid_until) if renews else None,
        failed_payments_count=subscription.failed_payments,
    )


def _announce_sale(call: Call, sale: Capture, subscription: Subscription) -> None:
    """In the shape of Payments v1, which has no other use here."""
    resource = present(
        id=sale.id,
        state="completed",
        amount={"total": sale.amount.value, "currency": sale.amount.currency},
        transaction_fee={"value": sale.fee.value, "currency": sale.fee.currency},
        payment_mode="INSTANT_TRANSFER",
        billing_agreement_id=subscription.id,
        custom=subscription.custom_id,
        create_time=in_seconds(sale.created_at),
        update_time=in_seconds(sale.updated_at),
    )
    announce(
        call,
        sale.account,
        "PAYMENT.SALE.COMPLETED",
        summary=f"A payment of {sale.amount} is completed.",
        resource_type="sale",
        resource_version=None,
        resource=resource,
        transaction_ids=[sale.id, subscription.id],
    )


def _period_after(start: datetime, frequency: Frequency) -> datetime:
    unit, count = frequency.interval_unit, frequency.interval_count
    if unit in ("DAY", "WEEK"):
        return start + timedelta(days=count * (7 if unit == "WEEK" else 1))
    years, month = divmod(start.month - 1 + count * (12 if unit == "YEAR" else 1), 12)
    _, last_day = calendar.monthrange(start.year + years, month + 1)
    return start.replace(year=start.year + years, month=month + 1, day=min(start.day, last_day))
