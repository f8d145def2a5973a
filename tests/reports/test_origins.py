"""Which request a row of PayPal's is put down to, when strangers' rows look like ours."""

from approvals.models import Action
from paypal_gateway.models import Payout, PayoutItem, Transaction
from tests.approvals.test_delegation import lends
from tests.back_office.payouts import ANYTHING_GOES, COURIER, DESIGNER, item, pay, with_payees
from tests.reports.books import catch_up, statement, synced, table
from tests.workers import work

BY_CATEGORY = """
version: 1
currencies: [USD]
rules:
  - {id: couriers, when: {category: courier}, then: allow}
  - {id: the-rest, when: {}, then: needs_approval}
"""


def pay_outside(cast, batch_id, amount):
    one = {"recipient_type": "EMAIL", "receiver": COURIER, "amount": {"value": amount, "currency": "USD"}}
    body = {"sender_batch_header": {"sender_batch_id": batch_id}, "items": [one | {"sender_item_id": f"{batch_id}-0"}]}
    return cast.paypal.as_another_caller("v1/payments/payouts", body)["batch_header"]["payout_batch_id"]


def test_each_item_of_a_batch_has_its_own_rule_and_no_stranger_hides_behind_one(candles, clock):
    with_payees(candles).sale("1000.00")
    candles.owner.set_policy(BY_CATEGORY)
    candles.paypal.set_receiver(DESIGNER, "unregistered")
    lends(candles.owner, candles.clerk)
    ours = pay(candles.manager, item(COURIER, "10.00", "A-1"), item(DESIGNER, "25.00", "B-1"))
    candles.clerk.does("approve", ours)
    rejected = pay(candles.manager, item(COURIER, "11.00", "A-2"), item(DESIGNER, "26.00", "B-2"))
    candles.owner.does("reject", rejected, reason="No")
    synced(candles, clock)
    twin = pay_outside(candles, "x", "10.00")
    pay_outside(candles, rejected["id"], "11.00")
    catch_up(clock)
    catch_up(clock)
    with candles.scope():
        # A payout from the dashboard is in Transaction Search alone.
        PayoutItem.objects.filter(payout__paypal_id=twin).delete()
        Payout.objects.filter(paypal_id=twin).delete()

    assert sorted(one["amount"] for one in statement(candles)["unguarded"]) == ["-10.00", "-11.00"]
    approver = f"{candles.clerk.member.name} (for {candles.owner.member.name})"
    assert sorted((r["gross"], r["rule"], r["approved_by"]) for r in table(candles) if r["action_id"]) == [
        ("-10.00", "couriers", approver),
        ("-25.00", "the-rest", approver),
    ]

    # What PayPal's list shows as paid is not in flight with the rest of its batch.
    with candles.scope():
        Transaction.objects.filter(status=Transaction.PENDING).delete()
    assert [one["amount"] for one in statement(candles)["in_flight"]] == ["-25.00"]


def test_a_copied_reference_passes_no_guard_and_a_refund_that_failed_did(candles, clock):
    candles.owner.set_policy(ANYTHING_GOES)
    sale = candles.sale()
    ours = candles.clerk.refund(sale, "20.00")
    work()
    outside, bought = (candles.paypal.refund_in_dashboard(sale, amount) for amount in ("20.00", "30.00"))
    synced(candles, clock)
    with candles.scope():
        # Whoever refunds in the dashboard, or sells to the shop, chooses the invoice id.
        Transaction.objects.filter(paypal_id__in=[outside, bought]).update(invoice_id=ours["id"])
        Transaction.objects.filter(paypal_id=bought).update(code="T0006", reference_id="")

    assert {one["paypal_id"] for one in statement(candles)["unguarded"]} == {outside, bought}
    with candles.scope():
        # A pending refund's row outlives its failure by up to an hour.
        Action.objects.filter(pk=ours["id"]).update(state="failed")
        Action.objects.get(pk=ours["id"]).movements.update(state="void")
    assert {one["paypal_id"] for one in statement(candles)["unguarded"]} == {outside, bought}


def test_an_item_keeps_a_rule_that_names_its_requester(candles, clock):
    with_payees(candles).sale("1000.00")
    by_name = f"category: courier, requester: [{candles.clerk.member.user.email}]"
    candles.owner.set_policy(BY_CATEGORY.replace("category: courier", by_name).replace("needs_approval", "allow"))
    pay(candles.clerk, item(COURIER, "10.00"), item(DESIGNER, "25.00"))
    synced(candles, clock)

    assert {row["gross"]: row["rule"] for row in table(candles) if row["action_id"]} == {
        "-10.00": "couriers",
        "-25.00": "the-rest",
    }
