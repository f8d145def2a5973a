import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from merchants.money import Money
from policy.compiler import compile_policy
from policy.evaluator import Item, Spent, evaluate
from policy.language import Approvers, CalendarWindow, Comparison, NumberThreshold, OneOf, Rule, RuleIndex
from tests.policy.catalogue import WIDE
from tests.shared import shared_path

ZONE = ZoneInfo("America/New_York")
NOW = datetime(2027, 3, 14, 16, tzinfo=UTC)  # The Sunday on which New York's clocks go forward.


def item(amount, *, currency="USD", **facts):
    money = Money.parse(amount, currency)
    given = {"tool": "create_payout", "effect": "payout", "amount": money, "running_total": money}
    return Item(amount=money, facts=given | facts)


def spent(amount, *, hours_ago, request=None, **facts):
    at = None if hours_ago is None else NOW - timedelta(hours=hours_ago)
    return Spent(**vars(item(amount, **facts)), request=request or f"{amount}@{hours_ago}", at=at)


def judge(source, *items, earlier=()):
    return evaluate(compile_policy(source, WIDE), items, spent=earlier, now=NOW, zone=ZONE)


def limited(limit, currencies="USD"):
    rules = "rules: [{id: all, when: {}, then: allow}]"
    limits = f"limits: [{{id: cap, when: {{effect: payout}}, then: deny, {limit}}}]"
    return f"version: 1\ncurrencies: [{currencies}]\n{rules}\n{limits}"


@pytest.mark.parametrize(
    ("amount", "facts", "decision", "rule"),
    [
        ("50.00", {}, "allow", "small"),
        ("50.01", {}, "needs_approval", "review"),
        ("500.01", {}, "deny", "ceiling"),
        ("5.00", {"payee_listed": False}, "deny", "unlisted-payee"),
        ("5.00", {"running_total": Money(5001, "USD")}, "needs_approval", "review"),
        ("5.00", {"category": "courier"}, "deny", None),
    ],
)
def test_the_first_matching_rule_decides_and_no_match_denies(amount, facts, decision, rule):
    usual = {"payee_listed": True, "has_invoice_ref": True, "category": "software"}

    verdict = judge(shared_path("policies/strict.yaml").read_text(), item(amount, **usual | facts))

    assert (verdict.decision, verdict.rules[0] and verdict.rules[0].id) == (decision, rule)


def test_the_strictest_item_decides_and_approvers_add_up():
    source = """
    version: 1
    currencies: [USD]
    rules:
      - {id: a, when: {category: a}, then: needs_approval, approvers: {role: owner}}
      - {id: b, when: {category: b}, then: needs_approval, approvers: {count: 2}}
      - {id: c, when: {category: c}, then: allow}
    """
    verdict = judge(source, *(item("1", category=name) for name in "abc"))

    assert (verdict.decision, verdict.approvers) == ("needs_approval", Approvers("owner", 2))
    assert judge(source, item("1", category="c"), item("1", category="d")).decision == "deny"


def test_an_unlisted_currency_denies_a_payout_and_sends_a_refund_to_the_owner():
    source = limited("window: day, max: 5 USD")
    refund = judge(source, item("9", currency="EUR", effect="refund"))

    assert judge(source, item("1", currency="EUR")).decision == "deny"
    assert (refund.decision, refund.approvers.role) == ("needs_approval", "owner")


@pytest.mark.parametrize(
    ("asked", "hours_until_it_fits"), [("10.00", None), ("10.01", 1), ("40.01", 22), ("80.01", 24)]
)
def test_a_rolling_limit_says_when_there_is_room_again(asked, hours_until_it_fits):
    earlier = [
        spent("500", hours_ago=24),
        spent("30", hours_ago=23),
        spent("40", hours_ago=2),
        spent("20", hours_ago=None),
    ]

    verdict = judge(limited("window: 24h, max: 100 USD"), item(asked), earlier=earlier)

    expected = [] if hours_until_it_fits is None else [(Money(9000, "USD"), NOW + timedelta(hours=hours_until_it_fits))]
    assert [(excess.used, excess.fits_at) for excess in verdict.excesses] == expected


def test_a_request_that_is_too_much_alone_never_fits():
    (excess,) = judge(limited("window: day, max: 100 USD"), item("60"), item("40.01")).excesses

    assert excess.fits_at is None


def test_currencies_are_never_added():
    source = limited("window: day, max: [100 USD, 100 EUR]", "USD, EUR")

    assert judge(source, item("100"), earlier=[spent("100", hours_ago=1, currency="EUR")]).decision == "allow"


def test_a_limit_per_payee_keeps_each_payee_apart():
    source, earlier = limited("window: day, max: 100 USD, per: payee"), [spent("100", hours_ago=1, payee="a")]

    assert [judge(source, item("1", payee=payee), earlier=earlier).decision for payee in "ab"] == ["deny", "allow"]


def test_a_count_is_of_requests_and_not_items():
    source, batch = limited("window: 1h, max_count: 2"), [spent(one, hours_ago=0.5, request="batch") for one in "123"]

    assert judge(source, item("1"), item("2"), earlier=batch).decision == "allow"
    assert judge(source, item("1"), earlier=[*batch, spent("9", hours_ago=0.1)]).decision == "deny"


@pytest.mark.parametrize(
    ("unit", "start", "end"),
    [("day", "03-14T05", "03-15T04"), ("week", "03-08T05", "03-15T04"), ("month", "03-01T05", "04-01T04")],
)
def test_calendar_windows_follow_the_shops_clock_across_a_change(unit, start, end):
    window = CalendarWindow(unit)

    found = (window.start(NOW, ZONE), window.end_for(NOW, ZONE))

    assert found == tuple(datetime.fromisoformat(f"2027-{moment}:00Z") for moment in (start, end))


def test_the_index_finds_the_rule_that_trying_each_in_turn_would():
    dice = random.Random(1)
    choices = {"tool": ["a", "b", "c"], "role": ["clerk", "owner"], "repeat": [True, False]}

    def a_condition():
        fact = dice.choice([*choices, "age"])
        if fact == "age":
            return NumberThreshold(fact, dice.choice([*Comparison]), dice.randrange(4))
        return OneOf(fact, frozenset(dice.sample(choices[fact], dice.randint(1, 2))))

    for size in range(80):
        whens = (tuple(a_condition() for _ in range(dice.randint(size > 5, 6))) for _ in range(size))
        rules = tuple(Rule(id=str(n), when=when, then="allow", approvers=Approvers()) for n, when in enumerate(whens))
        index = RuleIndex(rules)
        for _ in range(20):
            facts = {name: dice.choice(of) for name, of in (choices | {"age": range(4)}).items() if dice.random() < 0.8}
            assert index.first_match(facts) is next((rule for rule in rules if rule.matches(facts)), None)
