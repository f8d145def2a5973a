"""Events, from the simulator to a real server."""

import json
from itertools import permutations

import pytest
from django.db import connection

from paypal_gateway.models import Dispute, Order, Payment, Refund
from tests.paypal_gateway.support import calls, capture, event, eventually, order, poll, received, statuses
from tests.shared import shared_path
from tests.workers import work

REFUNDED = "PAYMENT.CAPTURE.REFUNDED"


def deliveries(cast, count):
    eventually(lambda: len(received(cast)) == count)
    work()


def test_a_sale_is_logged_once_and_read_from_paypal(hooked):
    hooked.paypal.arm("*", "webhook_twice")
    sale = hooked.paypal.sell(payer_name="Layla Haddad")
    last = hooked.paypal.sell()
    deliveries(hooked, 2)

    first = received(hooked)[0]
    assert first == {"event_id": first["event_id"], "event_type": "PAYMENT.CAPTURE.COMPLETED", "paypal_id": sale}
    assert statuses(hooked, Payment) == {sale: "COMPLETED", last: "COMPLETED"}
    assert capture(hooked, sale)["third_party"]["payer_name"] == "Layla Haddad"
    assert (len(calls(hooked, "certificate")), len(calls(hooked, "verify_signature"))) == (1, 0)


def test_an_approved_order_is_captured_with_nobody_present(hooked):
    hooked.paypal.arm("*", "webhook_twice", times=None)
    order_id = order(hooked)
    hooked.paypal.approve(order_id)
    eventually(lambda: "PAYMENT.CAPTURE.COMPLETED" in {entry["event_type"] for entry in received(hooked)})
    work()
    assert [row["amount"] for row in hooked.paypal.ledger("capture")] == ["30.00"]
    assert statuses(hooked, Order) == {order_id: "COMPLETED"}
    assert len(calls(hooked, "capture_order")) == 1


def test_an_approval_of_an_order_that_is_not_stored_yet_is_matched(hooked, network):
    def approve_before_we_hear(request, fetch):
        answer = fetch()
        hooked.paypal.arm("CHECKOUT.ORDER.APPROVED", "webhook_early")
        hooked.paypal.approve(json.loads(answer.read())["id"])
        assert (len(received(hooked)), statuses(hooked, Order)) == (1, {})
        return answer

    network.answer("/v2/checkout/orders", approve_before_we_hear)
    order_id = order(hooked)
    deliveries(hooked, 2)
    assert statuses(hooked, Order) == {order_id: "COMPLETED"}
    assert len(hooked.paypal.ledger("capture")) == 1


@pytest.mark.parametrize("timing", ["after", "twice", "before", "and is followed up before"])
def test_our_refunds_own_event_leaves_one_refund_counted_once(hooked, network, timing):
    sale = hooked.sale("100.00", notify=False)
    if timing != "after":
        hooked.paypal.arm(REFUNDED, "webhook_twice" if timing == "twice" else "webhook_early")

    def let_other_workers_run(request, fetch):
        answer = fetch()
        work()
        assert len(statuses(hooked, Refund)) == 1
        return answer

    if timing == "and is followed up before":
        network.answer(f"/v2/payments/captures/{sale}/refund", let_other_workers_run)
    action = hooked.clerk.refund(sale, "20.00")
    deliveries(hooked, 1)

    done, shown = hooked.clerk.sees(action), capture(hooked, sale)
    assert (done["state"], statuses(hooked, Refund)) == ("succeeded", {done["paypal_id"]: "COMPLETED"})
    assert (shown["status"], shown["refundable"]) == ("PARTIALLY_REFUNDED", "80.00")
    assert (hooked.paypal.refunded(), hooked.owner.news()) == (["20.00"], [])


def test_events_in_any_order_end_the_same(hooked, postman):
    endings = []
    for sequence in permutations(range(3)):
        sale = hooked.paypal.sell("100.00", status="PENDING", notify=False)
        hooked.paypal.post(f"captures/{sale}/settle", outcome="complete", notify=False)
        refund = hooked.paypal.refund_in_dashboard(sale, "40.00", notify=False)
        up = {"rel": "up", "href": f"https://api.paypal.com/v2/payments/captures/{sale}"}
        bodies = [
            event("PAYMENT.CAPTURE.PENDING", {"id": sale, "status": "PENDING"}),
            event("PAYMENT.CAPTURE.COMPLETED", {"id": sale, "status": "COMPLETED"}),
            event(REFUNDED, {"id": refund, "links": [up]}, resource_type="refund"),
        ]
        for index in sequence * 2:
            assert postman.deliver(bodies[index]) == 200
            work()
        shown = capture(hooked, sale)
        endings.append((shown["status"], shown["refundable"], sum(sale in news for news in hooked.owner.news())))
    assert endings == [("PARTIALLY_REFUNDED", "60.00", 1)] * 6
    assert len(received(hooked)) == 18


def test_a_dispute_arrives_and_closes(hooked):
    dispute = hooked.paypal.dispute(hooked.sale(notify=False))
    deliveries(hooked, 1)
    assert statuses(hooked, Dispute) == {dispute: "WAITING_FOR_SELLER_RESPONSE"}
    hooked.paypal.post(f"disputes/{dispute}/resolve", outcome="RESOLVED_SELLER_FAVOUR")
    deliveries(hooked, 2)
    assert statuses(hooked, Dispute) == {dispute: "RESOLVED"}


def test_an_event_that_polling_found_first_is_still_logged_once(hooked, clock):
    hooked.paypal.arm("*", "webhook_late", seconds=60)
    sale = hooked.paypal.sell()
    poll(clock)
    assert (list(statuses(hooked, Payment)), received(hooked)) == ([sale], [])
    poll(clock, seconds=60)
    deliveries(hooked, 1)


def test_what_an_event_claims_is_never_believed_or_kept(hooked, postman):
    sale = hooked.paypal.sell("100.00", notify=False)
    claims = {"status": "REFUNDED", "amount": {"currency_code": "USD", "value": "1.00"}, "note": "buyer's words"}
    for capture_id in (sale, "NOSUCHCAPTURE0001"):
        assert postman.deliver(event(resource={"id": capture_id} | claims, summary="buyer's words")) == 200
    work()
    assert (statuses(hooked, Payment), capture(hooked, sale)["amount"]) == ({sale: "COMPLETED"}, "100.00")
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            assert "buyer's words" not in str(cursor.fetchall())


def test_a_late_payment_after_a_subscriptions_cancellation_is_recorded_from_a_fresh_read(hooked, postman):
    sale = hooked.paypal.sell(notify=False)
    assert postman.deliver(event("BILLING.SUBSCRIPTION.CANCELLED", {"id": "I-1"})) == 200
    renewal = {"id": sale, "state": "pending", "billing_agreement_id": "I-1"}
    assert postman.deliver(event("PAYMENT.SALE.COMPLETED", renewal, resource_type="sale")) == 200
    work()
    assert statuses(hooked, Payment) == {sale: "COMPLETED"}


def test_an_id_is_taken_from_wherever_it_is_and_no_shape_crashes(hooked, postman):
    shapes = [
        ({"id": "INV2-1", "invoice": None}, "INV2-1"),
        ({"invoice": {"id": "INV2-2"}}, "INV2-2"),
        ({"invoice": None}, None),
        ({"id": "../../v1/oauth2/token"}, None),
        ({"id": {"id": 7}, "links": 7}, None),
        ({"id": "A1", "links": [None, {"rel": "up", "href": 7}]}, "A1"),
        (["id"], None),
        (None, None),
    ]
    for event_type in ("INVOICING.INVOICE.PAID", REFUNDED):
        assert {postman.deliver(event(event_type, resource)) for resource, _ in shapes} == {200}
    work()
    assert [entry.get("paypal_id") for entry in received(hooked)] == [paypal_id for _, paypal_id in shapes] * 2


def test_every_published_event_is_taken_in(hooked, postman):
    files = sorted(shared_path("paypal/events").glob("*.json"))
    assert len(files) == 34
    for number, file in enumerate(files):
        # The files share event ids, which would make duplicates of some.
        event_id = json.loads(file.read_bytes())["id"].encode()
        assert postman.deliver(file.read_bytes().replace(event_id, b"WH-%d" % number)) == 200, file.name
    work()

    assert [entry["event_id"] for entry in received(hooked) if entry["paypal_id"]] == [f"WH-{n}" for n in range(34)]
    assert {call["path"] for call in hooked.paypal.requests()} >= {
        "/v2/checkout/orders/5O190127TN364715T",
        "/v1/customer/disputes/PP-000-001-341-393",
        "/v2/payments/refunds/1Y107995YT783435V",
        "/v2/payments/captures/0JF852973C016714D",
        "/v2/payments/refunds/8VC964970N548345V",
        "/v2/payments/captures/7D51924877811803R",
    }
    assert statuses(hooked, Payment) == {}
