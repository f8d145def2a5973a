import random
from datetime import timedelta

import pytest
from django.utils import timezone

from approvals.catalogue import VOCABULARY
from approvals.replay import allowances, replay, try_request
from merchants.errors import Invalid
from merchants.models import Payee
from merchants.money import Money
from paypal_gateway.models import Invoice, Payout, PayoutItem, Plan, Product, Refund
from policy.compiler import compile_policy
from policy.services import change_time_zone
from tests.back_office.disputes import disputed
from tests.workers import work


def source(*, asks_over=50, daily=100, per=""):
    return f"""
    version: 1
    currencies: [USD]
    rules:
      - {{id: large, when: {{amount: {{over: {asks_over} USD}}}}, then: needs_approval}}
      - {{id: small, when: {{}}, then: allow}}
    limits:
      - {{id: daily, when: {{effect: refund}}, window: day, max: {daily} USD, then: deny, {per}}}
      - {{id: pace, when: {{repeat: true}}, window: 12h, max_count: 2, per: requester, then: needs_approval}}
    """


def draft(**settings):
    return compile_policy(source(**settings), VOCABULARY)


def replayed(candles, text):
    with candles.scope():
        return [request.after.decision for request in replay(compile_policy(text, VOCABULARY)).requests]


def decisions(candles, **settings):
    return replayed(candles, source(**settings))


def pay(candles, **amounts):
    items = [{"recipient": f"{name}@example.com", "amount": amount} for name, amount in amounts.items()]
    return candles.clerk.propose("create_payout", currency="USD", items=items)


def test_a_version_replayed_over_its_own_time_gives_every_first_verdict(candles, clock):
    dice, capture_id, asked = random.Random(5), candles.sale("5000.00"), []
    candles.clerk.refund(capture_id, "45.00")
    clock.jump(minutes=1)
    since = timezone.now()
    candles.owner.set_policy(source(daily=150))
    for step in range(30):
        asked.append(dice.choice([candles.clerk, candles.owner]).refund(capture_id, dice.choice(["20", "35", "60"])))
        candles.manager.tries(dice.choice(["approve", "approve", "cancel"]), dice.choice(asked[-2:]))
        if step == 15:
            with candles.scope():
                change_time_zone(member=candles.owner.member, time_zone="Pacific/Auckland")
        if step % 3 == 2:
            work()
            clock.jump(hours=dice.choice([2, 7, 13]))
    asked.append(candles.clerk.refund(capture_id, "1.00", currency="EUR"))

    with candles.scope():
        result = replay(draft(daily=150), since=since)

    assert [(one.id, one.after.decision) for one in result.requests] == [(one["id"], one["decision"]) for one in asked]
    assert (result.changed, result.approvals_added, result.is_backfill) == ([], 0, False)
    assert min(result.after[decision] for decision in ("allow", "needs_approval", "deny")) >= 3, result.after
    assert sum(day.after.total() for day in result.days) == len(asked)


def test_a_draft_counts_what_it_would_have_let_through(candles):
    candles.owner.set_policy(source())
    for amount in ("60.00", "45.00", "45.00", "45.00"):
        candles.clerk.refund(candles.sale(), amount)

    assert decisions(candles) == ["needs_approval", "allow", "allow", "deny"]
    assert decisions(candles, asks_over=60) == ["allow", "deny", "deny", "deny"]
    assert decisions(candles, asks_over=40) == ["needs_approval"] * 3 + ["deny"]
    with candles.scope():
        saving, adding = replay(draft(asks_over=60, daily=500)), replay(draft(asks_over=40, daily=500))
    assert (saving.approvals_added, len(saving.changed), adding.approvals_added, len(saving.days)) == (-1, 2, 3, 31)


def test_an_item_that_failed_stops_counting_in_a_replay_as_it_really_did(candles, clock):
    text = source(asks_over=500).replace("effect: refund", "effect: payout")
    candles.owner.set_policy(text)
    candles.paypal.set_receiver("b@example.com", "failing")

    asked = [pay(candles, a="30.00", b="60.00"), pay(candles, c="50.00")]
    clock.run(5)
    asked += [pay(candles, d="70.01"), pay(candles, e="70.00")]

    assert replayed(candles, text) == [one["decision"] for one in asked] == ["allow", "deny", "deny", "allow"]


def test_an_item_that_failed_stops_counting_too_where_the_draft_changes_its_batch(candles, clock):
    text = source(asks_over=500).replace("effect: refund", "effect: payout")
    candles.owner.set_policy(text.replace("500 USD", "80 USD"))
    candles.paypal.set_receiver("b@example.com", "failing")
    candles.manager.does("approve", pay(candles, a="30.00", b="60.00"))
    clock.run(5)
    pay(candles, c="70.00")

    assert replayed(candles, text) == ["allow", "allow"]


def test_tools_with_no_amount_count_against_a_limit_and_replay_agrees(candles, clock):
    text = """
    version: 1
    currencies: [USD]
    rules: [{id: all, when: {}, then: allow}]
    limits: [{id: pace, when: {tool: [add_payee, create_product]}, window: 1h, max_count: 3, then: deny}]
    """
    candles.owner.set_policy(text)

    def add(name):
        action = candles.clerk.propose("add_payee", name=name, address=f"{name}@example.com", category="courier")
        candles.owner.tries("approve", action)
        return action

    asked = [add("ann"), candles.clerk.propose("create_product", name="Candles")]
    work()
    asked += [add("bob"), add("cat")]
    work()
    clock.jump(minutes=61)
    asked.append(add("dan"))

    assert [one["decision"] == "deny" for one in asked] == [False, False, False, True, False]
    assert replayed(candles, text) == [one["decision"] for one in asked]


def test_a_claim_takes_the_place_of_an_offer_in_a_replay_too(candles):
    text = source(asks_over=500)
    candles.owner.set_policy(text)
    dispute = disputed(candles, "80.00")
    offer = {"dispute_id": dispute, "amount": "30", "currency": "USD", "note": "With our apologies."}
    asked = [candles.clerk.propose("make_dispute_offer", **offer)]
    candles.manager.tries("approve", asked[0])
    work()
    asked.append(candles.clerk.propose("accept_dispute_claim", dispute_id=dispute))

    assert (candles.clerk.sees(asked[0])["state"], asked[1]["decision"] == "deny") == ("submitted", False)
    assert replayed(candles, text) == [one["decision"] for one in asked]


def test_a_new_shop_replays_its_history_at_paypal(candles):
    capture_id, now = candles.sale(), timezone.now()

    def mirror(model, paypal_id, days_ago, minor=None, status="COMPLETED", **fields):
        priced = {"amount_minor": minor, "currency": "USD"} if minor else {}
        times = {"created_at": now - timedelta(days=days_ago), "read_at": now}
        return model.objects.create(
            shop=candles.shop,
            connection=candles.connection,
            paypal_id=paypal_id,
            status=status,
            **priced | times | fields,
        )

    with candles.scope():
        for days_ago, minor in [(40, 100), (9, 4000), (8, 9000)]:
            mirror(Refund, f"R{days_ago}", days_ago, minor, capture_id=capture_id)
        Payee.objects.create(
            shop=candles.shop, name="Ann", address="ann@example.com", category="courier", listed_at=now
        )
        for name, days_ago, receiver in [("B1", 7, "Ann"), ("B2", 6.5, "ann"), ("B3", 5, "ann"), ("B4", 4, "bob")]:
            batch = mirror(Payout, name, days_ago)
            for status in ("SUCCESS", "FAILED"):
                mirror(
                    PayoutItem, name + status, days_ago, 3000, status, payout=batch, receiver=f"{receiver}@example.com"
                )
        mirror(Invoice, "I1", 3, 60000, "SENT", first_sent_at=now - timedelta(days=2))
        mirror(Product, "P1", 1)
        mirror(Plan, "L1", 0.5, 900)
        result = replay(draft(daily=80))

    assert [(one.id, one.before.decision, one.after.decision) for one in result.requests] == [
        ("R9", "needs_approval", "allow"),
        ("R8", "needs_approval", "deny"),
        ("B1", "allow", "allow"),
        ("B2", "needs_approval", "allow"),  # The running total is past 50.
        ("B3", "allow", "allow"),
        ("B4", "needs_approval", "allow"),  # Not listed.
        ("I1", "needs_approval", "needs_approval"),
        ("I1.sent", "needs_approval", "needs_approval"),
        ("P1", "allow", "allow"),
        ("L1", "needs_approval", "allow"),
    ]
    assert result.is_backfill


def test_trying_a_request_and_what_is_left_both_see_the_real_spending(candles, capture_id):
    candles.clerk.refund(capture_id, "45.00")

    def codes(amount):
        facts = {"amount": Money.parse(amount, "USD")}
        trial = try_request(draft(), member=candles.clerk.member, tool="create_refund", facts=facts)
        return trial.verdict.decision, [reason["code"] for reason in trial.reasons]

    def left(person):
        return [one.left for one in allowances(draft(per="per: requester"), member=person.member)]

    with candles.scope():
        assert [codes("55.00"), codes("55.01")] == [("needs_approval", ["large"]), ("deny", ["large", "daily"])]
        assert [left(candles.clerk), left(candles.owner)] == [[Money(5500, "USD"), 2], [Money(10000, "USD"), 2]]
        with pytest.raises(Invalid):
            codes("0")
