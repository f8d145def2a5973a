"""The analysis, held against the evaluator run over every request of a small world."""

import random
import re
from datetime import UTC, datetime, timedelta
from itertools import product
from zoneinfo import ZoneInfo

import pytest

from merchants.money import Money
from policy.analysis import Direction, Undecided, VerdictChange, compare, is_looser, unreachable_rules, wording
from policy.compiler import compile_policy
from policy.evaluator import Item, Spent, evaluate
from policy.vocabulary import Vocabulary
from tests.policy.catalogue import WIDE
from tests.shared import shared_path

NOW = datetime(2027, 6, 2, 12, tzinfo=UTC)
SMALL = Vocabulary(
    tuple(tool for tool in WIDE.writes if tool.name in {"create_refund", "create_payout", "create_order", "add_payee"})
)
RANK = {"allow": 0, "needs_approval": 1, "deny": 2}


def compiled(rules, limits=(), more=""):
    rules = ", ".join(f"{{id: r{number}, {rule}}}" for number, rule in enumerate(rules))
    limits = ", ".join(f"{{id: l{number}, {limit}}}" for number, limit in enumerate(limits))
    return compile_policy(f"version: 1\ncurrencies: [JPY]\nrules: [{rules}]\nlimits: [{limits}]\n{more}", WIDE)


def yen(minor):
    return Money(minor, "JPY")


def random_when(dice, most):
    def bound():
        return f"{{{dice.choice(['over', 'up_to', 'under', 'at_least'])}: {dice.randint(1, 5)} JPY}}"

    choices = [
        f"tool: {dice.choice(['create_refund', 'create_payout', '[create_order, add_payee]'])}",
        f"effect: {dice.choice(['refund', 'payout'])}",
        f"amount: {bound()}",
        f"running_total: {bound()}",
        f"repeat: {dice.choice(['true', 'false'])}",
        f"hours: {dice.choice(['09:00-17:00', '17:00-09:00'])}",
        "category: software",
    ]
    return f"when: {{{', '.join(dice.sample(choices, dice.randint(0, most)))}}}"


def random_then(dice, *more):
    asking = [f"needs_approval{who}" for who in ("", ", approvers: {count: 2}", ", approvers: {role: owner}")]
    return f"then: {dice.choice([*asking, 'deny', *more])}"


def random_rule(dice):
    return f"{random_when(dice, 3)}, {random_then(dice, 'allow', 'allow')}"


def random_limit(dice):
    most = dice.choice([f"max: {dice.randint(1, 9)} JPY"] * 2 + [f"max_count: {dice.randint(1, 2)}"])
    per = dice.choice(["", "", "per: requester, ", "per: payee, "])
    return f"{random_when(dice, 1)}, window: {dice.choice(['day', '24h'])}, {per}{most}, {random_then(dice)}"


def random_parts(dice):
    rules = [*(random_rule(dice) for _ in range(dice.randint(1, 3))), "when: {}, then: allow"]
    return rules, [random_limit(dice) for _ in range(dice.randint(0, 2))]


def with_other_amounts(dice, parts):
    def changed(match):
        return f"{dice.randint(1, 5)} JPY" if dice.random() < 0.5 else match[0]

    return [[re.sub(r"\d JPY", changed, entry) for entry in part] for part in parts]


def every_request():
    for hours in (600, 1200):
        common = {"hours": hours, "requester": "a", "effect": ""}
        yield [Item(amount=None, facts=common | {"tool": "add_payee"})]
        for amount, total in product(range(1, 7), repeat=2):
            facts = common | {"amount": yen(amount), "running_total": yen(total)}
            if total == amount:
                yield [Item(amount=yen(amount), facts=common | {"tool": "create_order", "amount": yen(amount)})]
            for repeat in [] if total < amount else [True, False] if total == amount else [True]:
                refund = {"tool": "create_refund", "effect": "refund", "repeat": repeat}
                yield [Item(amount=yen(amount), facts=facts | refund)]
            for category in ("software", "courier"):
                payout = facts | {"tool": "create_payout", "effect": "payout", "category": category}
                parts = [amount] if total >= amount else [1] * amount
                yield [Item(amount=yen(part), facts=payout | {"payee": str(n)}) for n, part in enumerate(parts)]


REQUESTS = list(every_request())


def random_history(dice):
    return [
        Spent(amount=item.amount, facts=item.facts | {"requester": who}, request=str(number), at=at)
        for number in range(dice.randint(1, 2))
        for who, at in [(dice.choice("ab"), NOW - timedelta(hours=dice.choice([1, 20])))]
        for item in dice.choice(REQUESTS)
    ]


def asks_less(before, after):
    if before.decision == after.decision == "needs_approval":
        loses_the_owner = (before.approvers.role, after.approvers.role) == ("owner", "manager")
        return after.approvers.count < before.approvers.count or loses_the_owner
    return RANK[after.decision] < RANK[before.decision]


def hold_against_brute_force(dice, old, new):
    changes = compare(old, new, SMALL)
    for change in changes:
        if isinstance(change, VerdictChange):
            verdicts = [change.example.judged_by(policy, UTC) for policy in (old, new)]
            assert asks_less(*(verdicts if change.direction == "looser" else reversed(verdicts))), change
            assert_possible(change.example.items)
    if not is_looser(changes):
        histories = [[], *(random_history(dice) for _ in range(4 if old.limits else 0))]
        for spent, items in product(histories, REQUESTS):
            verdicts = (evaluate(policy, items, spent=spent, now=NOW, zone=UTC) for policy in (old, new))
            assert not asks_less(*verdicts), (old, new, items, spent)
    return changes


def assert_possible(items):
    facts = items[0].facts
    given = {fact.name for tool in WIDE.writes if tool.name == facts["tool"] for fact in tool.facts}
    assert facts.keys() - given <= {"tool", "effect", "role", "requester", "asked_by", "hours", "weekday"}
    assert sum(item.amount.minor for item in items if item.amount) == facts.get("amount", yen(0)).minor
    assert all(item.amount <= facts["running_total"] for item in items if "running_total" in given)
    assert facts.get("repeat", True) or facts["running_total"] == facts["amount"]


def test_no_looser_policy_is_called_safe_and_every_example_really_differs():
    dice, looser = random.Random(1), []
    for _ in range(60):
        rules, limits = parts = random_parts(dice)
        old = compiled(rules, limits)
        part, make = dice.choice([(rules, random_rule), (limits, random_limit)])
        part[dice.randint(0, 1) : dice.randint(0, 2)] = [make(dice)]
        looser.append(is_looser(hold_against_brute_force(dice, old, compiled(*parts))))

    assert 10 < sum(looser) < 50


def test_a_pair_that_differs_only_in_amounts_is_always_decided():
    dice = random.Random(2)
    for _ in range(60):
        parts = random_parts(dice)
        other = with_other_amounts(dice, parts)
        changes = hold_against_brute_force(dice, compiled(*parts), compiled(*other))

        assert not any(isinstance(change, Undecided) for change in changes), (parts, other)


def test_the_unreachable_rules_are_exactly_those_that_no_request_reaches():
    dice, warnings = random.Random(3), 0
    for _ in range(60):
        policy = compiled([random_rule(dice) for _ in range(6)])
        in_euros = [{name: one for name, one in r[0].facts.items() if not isinstance(one, Money)} for r in REQUESTS]
        firsts = (
            next((rule.id for rule in policy.rules if rule.matches(facts)), None)
            for facts in [*in_euros, *(items[0].facts for items in REQUESTS)]
        )
        warned = {finding.rule.id for finding in unreachable_rules(policy, SMALL)}
        warnings += len(warned)

        assert warned == {rule.id for rule in policy.rules} - set(firsts)
    assert warnings > 30


@pytest.mark.parametrize(
    "when",
    [
        "{tool: create_order, repeat: true}",
        "{repeat: false, amount: {up_to: 5 JPY}, running_total: {over: 5 JPY}}",
        "{payee_listed: false, category: software}",
        "{refunded_share: {over: 50%, under: 100%}, running_total: {up_to: 1 JPY}}",
    ],
)
def test_facts_that_cannot_go_together_are_warned_of(when):
    (finding,) = unreachable_rules(compiled([f"when: {when}, then: allow"]), WIDE)

    assert "no request meets" in wording.warning(finding)


def said(old, new):
    changes = compare(compile_policy(old, WIDE), compile_policy(new, WIDE), WIDE)
    return [f"{change.direction}: {wording.sentence(change)}" for change in changes]


def test_changes_to_the_standard_policy_are_found_to_the_cent():
    old = shared_path("policies/standard.yaml").read_text()

    assert said(old, old.replace("id: ", "id: renamed-")) == []
    (rule,) = said(
        old, old.replace("create_refund, amount: {over: 50 USD}", "create_refund, amount: {over: 50.01 USD}")
    )
    assert rule.startswith("looser: create_refund (amount: 50.01 USD")
    assert rule.endswith("Before: needs approval (refund-large). After: allowed (refund-small).")
    (limit,) = said(old, old.replace("max: 200 USD", "max: 200.01 USD"))
    assert re.match(r"looser: create_refund \(amount: 0.01 USD.*sum: 200.00 USD", limit)
    (people,) = said(old, old.replace("count: 1}", "count: 2}"))
    assert re.match(r"tighter: accept_dispute_claim.*needs 2 approvers", people)
    assert said(old, old.replace("24h\n\n", "2d\n  self_approval: true\ntools_off: get_capture\n")) == [
        "looser: A request may wait for 2d, instead of 1d.",
        "looser: An owner may approve their own request when no one else could.",
        "tighter: The tool get_capture is switched off.",
    ]


def test_a_day_is_longer_than_24_hours_only_where_the_clocks_go_back():
    old, new = (
        compiled(["when: {}, then: allow"], [f"when: {{}}, window: {window}, max: 9 JPY, then: deny"])
        for window in ("day", "24h")
    )

    assert [is_looser(compare(old, new, WIDE, zone=zone)) for zone in (UTC, ZoneInfo("Europe/London"))] == [False, True]


def test_two_hundred_rules_are_compared_in_full():
    def policy(step):
        whens = (f"category: c{n % 20}, amount: {{up_to: {(n // 20 + 1) * step} JPY}}" for n in range(200))
        return compiled([f"when: {{{when}}}, then: {list(RANK)[n // 20 % 3]}" for n, when in enumerate(whens)])

    changes = compare(policy(100), policy(101), WIDE)

    assert {change.direction for change in changes} == {Direction.LOOSER, Direction.TIGHTER}
    assert unreachable_rules(policy(100), WIDE) == []


def test_a_hostile_pair_ends_with_may_be_looser():
    dice = random.Random(4)

    def limit():
        bounds = (("payment_age", "d"), ("customer_refunds", ""), ("refunded_share", "%"), ("amount", " JPY"))
        when = ", ".join(
            f"{fact}: {{over: {(low := dice.randint(1, 60))}{unit}, under: {low + 39}{unit}}}" for fact, unit in bounds
        )
        return f"when: {{{when}}}, window: 1h, max: 900 JPY, then: deny"

    daily, weekly = (f"when: {{}}, window: {window}, max: 500 JPY, then: deny" for window in ("day", "week"))
    rules = ["when: {}, then: allow"]

    changes = compare(compiled(rules, [daily]), compiled(rules, [weekly, *(limit() for _ in range(60))]), SMALL)

    assert changes[0] == Undecided(direction=Direction.MAY_BE_LOOSER, about=None)
