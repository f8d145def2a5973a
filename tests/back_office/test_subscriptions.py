from tests.back_office.billing import answer, done, page, read, refusal
from tests.paypal_gateway.support import poll, start_sync
from tests.workers import work


def subscribed(cast):
    terms = {"product": "Candle club", "plan": "Monthly box", "amount": "30.00", "currency": "USD"}
    return cast.paypal.post("subscriptions", account=cast.shop.pk, **terms)["subscription_id"]


def test_from_a_product_to_a_payment_that_follows_the_cancellation(candles, clock):
    start_sync(candles)
    candles.paypal.arm("create_product", "drop", when="after")
    product = done(candles, "create_product", name="Candle club", type="SERVICE", ends="uncertain")
    clock.run(2)
    product_id = candles.clerk.sees(product)["paypal_id"]
    assert (product_id[:5], len(candles.paypal.effects("create_product"))) == ("PROD-", 1)
    terms = {"name": "Monthly box", "amount": "30", "currency": "USD", "interval": "MONTH"}
    assert "nothing with the id" in refusal(candles, "create_subscription_plan", product_id="PROD-UNKNOWN", **terms)
    plan = done(candles, "create_subscription_plan", product_id=product_id, **terms)
    assert plan["decision"] == "needs_approval"
    plan_id = plan["paypal_id"]
    assert answer(candles, "show_subscription_plan_details", plan_id=plan_id).endswith("$30.00 a month: active.")

    made = done(candles, "create_subscription", plan_id=plan_id, subscriber_email="ann@buyers.example")
    subscription_id, copy = made["paypal_id"], f'data-copy="{made["result"]["approval_url"]}"'
    assert copy in page(candles, f"actions/{made['id']}")
    assert "waiting for the buyer" in refusal(candles, "suspend_subscription", subscription_id=subscription_id)
    first = candles.paypal.approve_subscription(subscription_id)
    poll(clock)
    assert copy not in page(candles, f"actions/{made['id']}")
    assert answer(candles, "list_subscriptions") == "Subscriptions: 1. Active: 1."

    done(candles, "cancel_subscription", subscription_id=subscription_id)
    clock.jump(seconds=5)
    late = candles.paypal.renew_subscription(subscription_id)
    poll(clock)
    shown = read(candles, "show_subscription_details", subscription_id=subscription_id)
    assert (shown["status"], [payment["capture_id"] for payment in shown["payments"]]) == ("CANCELLED", [late, first])

    for area, record_id in {"products": product_id, "plans": plan_id, "subscriptions": subscription_id}.items():
        assert record_id in page(candles, f"records/{area}")
        assert record_id in page(candles, f"records/{area}/{record_id}")
    assert candles.clerk.browser().get("/s/candles/records/plans/P-NOSUCHPLAN").status_code == 404


def test_pausing_and_resuming_can_be_repeated_and_what_is_already_so_is_refused(candles):
    one = {"subscription_id": subscribed(candles)}
    steps = ["suspend_subscription", "activate_subscription", "suspend_subscription"]
    actions = [done(candles, tool, **one) for tool in steps]
    assert "paused already" in refusal(candles, "suspend_subscription", **one)

    twice = [candles.clerk.propose("activate_subscription", **one) for _ in range(2)]
    work()

    assert sorted(candles.clerk.sees(action)["state"] for action in twice) == ["denied", "succeeded"]
    assert {candles.clerk.sees(action)["state"] for action in actions} == {"succeeded"}
    assert [effect["operation"] for effect in candles.paypal.effects()] == [*steps, "activate_subscription"]


def test_a_later_pause_does_not_speak_for_one_that_never_arrived(candles, clock):
    one = {"subscription_id": subscribed(candles)}
    candles.paypal.arm("suspend_subscription", "drop")
    lost = candles.clerk.propose("suspend_subscription", **one)
    clock.run(10)

    done(candles, "suspend_subscription", **one)
    clock.run(10)

    assert candles.clerk.sees(lost)["state"] == "uncertain"
    assert len(candles.paypal.effects()) == 1


def test_a_product_made_elsewhere_may_have_a_dot_in_its_id(candles):
    product_id = candles.paypal.as_another_caller("v1/catalogs/products", {"id": "box.v2", "name": "Box"})["id"]
    start_sync(candles)

    assert f"records/products/{product_id}" in page(candles, "records/products")
    terms = {"name": "Monthly box", "amount": "30", "currency": "USD", "interval": "MONTH"}
    plan = done(candles, "create_subscription_plan", product_id=product_id, **terms)
    assert plan["paypal_id"] in page(candles, f"records/products/{product_id}")
