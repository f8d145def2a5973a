import random
from datetime import timedelta

import pytest
from django.utils import timezone

from approvals.catalogue import VOCABULARY
from approvals.replay import allowances, replay, try_request
from merchants.errors import Invalid
from merchants.money import Money
from paypal_gateway.models import Refund
from policy.compiler import compile_policy
from policy.services import change_time_zone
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


def decisions(candles, **settings):
    with candles.scope():
        return [request.after.decision for request in replay(draft(**settings)).requests]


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

    def pay(**amounts):
        items = [{"recipient": f"{name}@example.com", "amount": amount} for name, amount in amounts.items()]
        return candles.clerk.propose("create_payout", currency="USD", items=items)["decision"]

    decided = [pay(a="30.00", b="60.00"), pay(c="50.00")]
    clock.run(5)
    decided += [pay(d="70.01"), pay(e="70.00")]

    with candles.scope():
        replayed = replay(compile_policy(text, VOCABULARY)).requests
    assert [one.after.decision for one in replayed] == decided == ["allow", "deny", "deny", "allow"]


def test_a_new_shop_replays_its_refunds_at_paypal(candles):
    capture_id, now = candles.sale(), timezone.now()
    with candles.scope():
        for days_ago, minor in [(40, 100), (3, 4000), (2, 9000)]:
            Refund.objects.create(
                shop=candles.shop,
                connection=candles.connection,
                paypal_id=f"R{days_ago}",
                capture_id=capture_id,
                status="COMPLETED",
                amount_minor=minor,
                currency="USD",
                created_at=now - timedelta(days=days_ago),
                read_at=now,
            )
        result = replay(draft(daily=80))

    verdicts = [(one.id, one.before.decision, one.after.decision) for one in result.requests]
    assert verdicts == [("R3", "needs_approval", "allow"), ("R2", "needs_approval", "deny")]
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
