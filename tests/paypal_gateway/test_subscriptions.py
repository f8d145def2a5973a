import pytest
from django.utils import timezone

from merchants.wording import render
from paypal_gateway import errors, mirror, reads, wire, writes
from paypal_gateway.models import Plan, Product, Subscription
from paypal_gateway.selectors import made_with, renewals_of
from tests.paypal_gateway.support import SEARCH, new_reference, poll, published, start_sync, usd


def product(reference):
    return writes.create_product(name="Candle box", product_type="PHYSICAL", reference=reference)


def plan(product_id, reference):
    terms = {"name": "Monthly", "amount": usd("12.00"), "interval": "MONTH"}
    return writes.create_plan(product_id=product_id, **terms, reference=reference)


def write(gateway, request):
    return gateway.store(mirror.store_subscription, wire.Subscription, request)


@pytest.fixture
def plan_id(gateway):
    product_id = gateway.send(product(new_reference()))["id"]
    return gateway.send(plan(product_id, new_reference()))["id"]


def test_each_is_found_again_after_a_lost_answer(gateway, candles, clock):
    first, second, third = (new_reference() for _ in range(3))
    made = gateway.send(product(first))
    found = gateway.store(mirror.store_product, wire.Product, product(first))
    assert (found.name, found.type, found.paypal_id) == ("Candle box", "PHYSICAL", made["id"])

    gateway.send(plan(found.paypal_id, new_reference()))
    assert reads.find_plan(gateway.paypal, second, product_id=found.paypal_id) is None
    gateway.send(plan(found.paypal_id, second))
    monthly = reads.find_plan(gateway.paypal, second, product_id=found.paypal_id)
    assert (monthly.amount, monthly.interval, monthly.reference) == (usd("12.00"), "MONTH", second)

    request = writes.create_subscription(plan_id=monthly.paypal_id, reference=third)
    gateway.send(request)
    start_sync(candles)
    poll(clock)
    assert write(gateway, request) == made_with(Subscription, gateway.connection, third)
    assert len(candles.paypal.effects("create_subscription")) == 1


def test_a_payment_after_the_cancellation_is_recorded_and_the_state_stays(gateway, candles, clock, plan_id):
    start_sync(candles)
    request = writes.create_subscription(plan_id=plan_id, subscriber_email="a@example.com", reference=new_reference())
    made = write(gateway, request)
    named = {"subscription_id": made.paypal_id}
    assert (made.status, bool(made.approval_url), made.next_billing_at) == ("APPROVAL_PENDING", True, None)

    first = candles.paypal.approve_subscription(made.paypal_id, payer_name="Layla Haddad")
    poll(clock)
    active = gateway.row(Subscription, made.paypal_id)
    assert (active.status, active.approval_url, active.subscriber_name) == ("ACTIVE", "", "Layla Haddad")
    assert active.next_billing_at > timezone.now()

    changes = (writes.suspend_subscription, writes.activate_subscription, writes.cancel_subscription)
    assert [write(gateway, change(**named)).status for change in changes] == ["SUSPENDED", "ACTIVE", "CANCELLED"]
    with pytest.raises(errors.Rejected) as refused:
        gateway.send(writes.activate_subscription(**named))
    assert "does not allow that" in render(refused.value.hint)
    poll(clock)

    late = candles.paypal.renew_subscription(made.paypal_id)
    poll(clock)
    ended = gateway.row(Subscription, made.paypal_id)
    assert (ended.status, ended.next_billing_at) == ("CANCELLED", None)
    assert [(one.paypal_id, one.amount) for one in renewals_of(ended)] == [(first, usd("12.00")), (late, usd("12.00"))]


@pytest.mark.usefixtures("without_events")
def test_with_no_events_what_was_made_elsewhere_is_still_found(gateway, candles, clock, network, plan_id):
    made = gateway.send(writes.create_subscription(plan_id=plan_id, reference=new_reference()))

    def name_the_subscription(page):
        for row in page["transaction_details"]:
            row["transaction_info"].update(paypal_reference_id=made["id"], paypal_reference_id_type="SUB")

    network.edit(SEARCH, name_the_subscription)
    start_sync(candles)
    assert gateway.row(Product, gateway.row(Plan, plan_id).product_id).name == "Candle box"
    sale = candles.paypal.approve_subscription(made["id"], notify=False)
    poll(clock)
    assert [one.paypal_id for one in renewals_of(gateway.row(Subscription, made["id"]))] == [sale]
    gateway.send(writes.cancel_subscription(subscription_id=made["id"]))
    poll(clock, days=1)
    assert gateway.row(Subscription, made["id"]).status == "CANCELLED"


def test_paypals_signed_plan_and_subscription_are_readable():
    assert wire.Plan.read(published("signed/plan_created_v2/body")["resource"]).regular.price == usd("100")
    subscription = wire.Subscription.read(published("signed/subscription_activated_v2/body")["resource"])
    assert (subscription.subscriber.name.full, subscription.billing_info.failed_payments_count) == ("John Doe", 2)
