"""The analysis, held against the evaluator run over every request of a small world."""

import random
import re
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from itertools import combinations_with_replacement, product
from zoneinfo import ZoneInfo

import pytest

from approvals.catalogue import VOCABULARY
from merchants.money import Money
from policy.analysis import Direction, Undecided, VerdictChange, compare, is_looser, unreachable_rules, wording
from policy.compiler import compile_policy
from policy.evaluator import Item, Spent, evaluate
from policy.vocabulary import MOST_ITEMS, Vocabulary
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
        f"category: {dice.choice(['software', 'courier'])}",
        f"has_invoice_ref: {dice.choice(['true', 'false'])}",
    ]
    return f"when: {{{', '.join(dice.sample(choices, dice.randint(0, most)))}}}"


def random_then(dice, *more):
    asking = [f"needs_approval{who}" for who in ("", ", approvers: {count: 2}", ", approvers: {role: owner}")]
    return f"then: {dice.choice([*asking, 'deny', *more])}"


def random_rule(dice):
    return f"{random_when(dice, 3)}, {random_then(dice, 'allow', 'allow')}"


def random_limit(dice, then=None):
    most = dice.choice([f"max: {dice.randint(1, 9)} JPY"] * 2 + [f"max_count: {dice.randint(1, 3)}"])
    per = dice.choice(["", "", "", "per: requester, ", "per: payee, ", "per: payee, ", "per: customer, "])
    window = dice.choice(["day", "24h", "24h", "week"])
    return f"{random_when(dice, 2)}, window: {window}, {per}{most}, {then or random_then(dice)}"


def random_parts(dice):
    rules = [*(random_rule(dice) for _ in range(dice.randint(1, 3))), "when: {}, then: allow"]
    then = dice.choice([None, "then: deny"])  # Limits hide each other most where they ask for the same.
    return rules, [random_limit(dice, then) for _ in range(dice.randint(0, 5))]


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
                refund = {"tool": "create_refund", "effect": "refund", "repeat": repeat, "customer": "0"}
                yield [Item(amount=yen(amount), facts=facts | refund)]
            for sort in SORTS[:: 1 if total == amount else 3]:
                parts = [amount] if total >= amount else [1] * amount
                yield batch(common, [(sort, part, total) for part in parts])
        for (one, other), (this, that) in product(combinations_with_replacement(SORTS, 2), [(1, 2), (4, 1), (3, 3)]):
            yield batch(common, [(one, this, this), (other, that, that)])


SORTS = [{"category": word, "has_invoice_ref": flag} for word in ("software", "courier") for flag in (True, False)]


def batch(common, parts):
    whole = common | {"tool": "create_payout", "effect": "payout", "amount": yen(sum(part[1] for part in parts))}
    return [
        Item(amount=yen(minor), facts=whole | sort | {"payee": str(number), "running_total": yen(total)})
        for number, (sort, minor, total) in enumerate(parts)
    ]


REQUESTS = list(every_request())


def random_history(dice):
    return [
        Spent(amount=item.amount, facts=item.facts | {"requester": who}, request=str(number), at=at)
        for number in range(dice.randint(1, 3))
        for who, at in [(dice.choice("aab"), NOW - timedelta(hours=dice.choice([1, 20, 40])))]
        for item in dice.choice(REQUESTS)
    ]


def holds_together(items, spent, now):
    """No payee was paid more in 24 hours than the running total of their latest item, whatever the order."""
    recent = [one for one in spent if "payee" in one.facts and now - one.at < timedelta(hours=24)]
    for item in (one for one in [*items, *recent] if "payee" in one.facts):
        total = item.facts["running_total"]
        before = [*items, *recent] if item in items else [one for one in recent if one.facts["running_total"] <= total]
        theirs = [one for one in before if one.facts["payee"] == item.facts["payee"]]
        if sum(one.amount.minor * getattr(one, "times", 1) for one in theirs) > total.minor:
            return False
    return True


def asks_less(before, after):
    if before.decision == after.decision == "needs_approval":
        loses_the_owner = (before.approvers.role, after.approvers.role) == ("owner", "manager")
        return after.approvers.count < before.approvers.count or loses_the_owner
    return RANK[after.decision] < RANK[before.decision]


def checked(old, new, vocabulary):
    changes = compare(old, new, vocabulary)
    for change in changes:
        assert not isinstance(change, Undecided), (old, new)
        if isinstance(change, VerdictChange):
            verdicts = [change.example.judged_by(policy, UTC) for policy in (old, new)]
            assert asks_less(*(verdicts if change.direction == "looser" else reversed(verdicts))), change
            assert_possible(change.example, vocabulary)
    return changes


def hold_against_brute_force(dice, old, new, histories=2):
    changes = checked(old, new, SMALL)
    if old != new and not is_looser(changes):
        for spent, items in product([[], *(random_history(dice) for _ in range(histories))], REQUESTS):
            if (before := evaluate(old, items, spent=spent, now=NOW, zone=UTC)).decision != "allow":
                after = evaluate(new, items, spent=spent, now=NOW, zone=UTC)
                assert not (asks_less(before, after) and holds_together(items, spent, NOW)), (old, new, items, spent)
    return changes


def assert_possible(example, vocabulary):
    for items in (example.items, *(earlier.items for earlier in example.earlier)):
        facts = items[0].facts
        (tool,) = (tool for tool in vocabulary.writes if tool.name == facts["tool"])
        whole = {"tool", "effect", "role", "requester", "asked_by", "hours", "weekday"}
        assert facts.keys() - {fact.name for fact in tool.facts} <= whole | {"payee", "customer"}
        assert all(item.facts.get(name) == facts.get(name) for item in items for name in (*whole, "amount"))
        assert len(items) <= (MOST_ITEMS if tool.several_items else 1)
        assert all(item.amount <= item.facts["running_total"] for item in items if "running_total" in facts)
        assert facts.get("repeat", True) or facts["running_total"] == facts["amount"]
        short = facts.get("amount", yen(0)).minor - sum(item.amount.minor for item in items if item.amount)
        assert short == 0 or (short > 0 and tool.several_items and items is not example.items)  # Some items failed.
    to_its_payee = [
        Spent(amount=item.amount, facts=item.facts, request="", at=earlier.at, times=earlier.times)
        for earlier in example.earlier
        for item in earlier.items
        if item.facts.get("payee") == example.items[0].facts.get("payee")
        and item.amount
        and item.amount.currency == example.items[0].amount.currency
    ]
    assert holds_together(example.items, to_its_payee, example.now), example


def test_no_looser_policy_is_called_safe_and_every_example_really_differs():
    dice, looser = random.Random(1), []
    for _ in range(25):
        rules, limits = parts = random_parts(dice)
        old = compiled(rules, limits)
        part, make = dice.choice([(rules, random_rule), (limits, random_limit)])
        part[dice.randint(0, 1) : dice.randint(0, 2)] = [make(dice)]
        looser.append(is_looser(hold_against_brute_force(dice, old, compiled(*parts))))

    assert 5 < sum(looser) < 20


def test_a_pair_that_differs_only_in_amounts_is_always_decided():
    dice = random.Random(2)
    for number in range(30):
        parts = random_parts(dice)
        old, new = compiled(*parts), compiled(*with_other_amounts(dice, parts))
        changes = hold_against_brute_force(dice, old, new) if number % 2 else checked(old, new, VOCABULARY)

        assert old != new or not changes


@pytest.mark.parametrize(
    ("others", "most_that_fits"),
    [
        pytest.param(
            [f"when: {{category: [{three}]}}, max: 100 JPY" for three in ("a, b, c", "a, b, d", "a, c, d", "b, c, d")],
            149,  # A cent to a is counted by three of them, which leave room for 49 + 49 + 50 to the others.
            id="limits that partly overlap",
        ),
        pytest.param(
            ["when: {}, max_count: 1", *(f"when: {{category: {word}}}, max: 30 JPY" for word in "abcd")],
            120,
            id="a batch that mixes payees",
        ),
        pytest.param(
            ["when: {}, max_count: 1", "when: {}, per: payee, max: 2 JPY"], 2 * MOST_ITEMS, id="a thousand items"
        ),
    ],
)
def test_raising_a_limit_is_looser_exactly_while_the_others_leave_room(others, most_that_fits):
    def policy(most):
        limits = [f"when: {{category: [a, b, c, d]}}, max: {most} JPY", *others]
        return compiled(["when: {}, then: allow"], [f"window: 24h, then: deny, {limit}" for limit in limits])

    assert is_looser(checked(policy(most_that_fits - 1), policy(10**6), VOCABULARY))
    assert checked(policy(most_that_fits), policy(10**6), VOCABULARY) == []


@pytest.mark.parametrize(("share", "most"), [("at_least: 30%, up_to: 30%", 1000), ("over: 60%, under: 70%", 2)])
def test_not_every_amount_can_be_a_given_share_of_a_payment(share, most):
    """Only a multiple of 3 is 30% of anything. 2 of 3 and 4 of 6 are between 60% and 70%, and 3 of nothing is."""

    def policy(more):
        when = f"when: {{repeat: false, refunded_share: {{{share}}}}}"
        return compiled([f"{when}, then: allow"], [f"{when}, window: day, max: {most + more} JPY, then: deny"])

    assert checked(policy(0), policy(1), VOCABULARY) == []
    assert is_looser(checked(policy(0), policy(2), VOCABULARY))


@pytest.mark.parametrize("effect", ["refund", "payout"])
def test_an_amount_may_be_below_every_running_total_that_a_limit_counts(effect):
    def policy(most):
        limits = [f"when: {{running_total: {{over: 50 JPY}}}}, max: {most} JPY", "when: {}, max: 10 JPY"]
        return compiled(
            [f"when: {{effect: {effect}}}, then: allow"], [f"{one}, window: day, then: deny" for one in limits]
        )

    assert is_looser(checked(policy(9), policy(10), VOCABULARY))


def test_an_example_may_follow_a_million_requests():
    old, new = (
        compiled(
            ["when: {}, then: allow"], [f"when: {{amount: {{up_to: 1 JPY}}}}, window: day, max: {most} JPY, then: deny"]
        )
        for most in (10**6, 10**7)
    )

    (change,) = checked(old, new, VOCABULARY)

    assert sum(earlier.times for earlier in change.example.earlier) == 10**6


def test_what_a_payee_was_paid_before_is_in_the_running_total():
    def policy(most):
        rules = ["when: {running_total: {over: 50 JPY}}, then: deny", "when: {}, then: allow"]
        return compiled(rules, [f"when: {{effect: payout}}, window: 24h, per: payee, max: {most} JPY, then: deny"])

    (change,) = checked(policy(49), policy(80), VOCABULARY)

    assert change.example.items[0].facts["running_total"] == yen(50)
    assert checked(policy(50), policy(80), VOCABULARY) == []


def test_a_cent_more_or_less_anywhere_in_a_preset_or_reference_policy_is_decided():
    presets = {path: VOCABULARY for path in (files("policy") / "presets").iterdir() if path.name.endswith(".yaml")}
    references = {shared_path(f"policies/{name}.yaml"): WIDE for name in ("standard", "strict")}
    for path, vocabulary in (presets | references).items():
        source = re.sub("#.*", "", path.read_text())
        for amount, cent in product(re.finditer(r"[\d.]+ USD", source), (1, -1)):
            other = Money(Money.from_text(amount[0]).minor + cent, "USD")
            changed = f"{source[: amount.start()]}{other}{source[amount.end() :]}"
            changes = checked(compile_policy(source, vocabulary), compile_policy(changed, vocabulary), vocabulary)

            assert {change.direction for change in changes} <= {Direction.LOOSER if cent > 0 else Direction.TIGHTER}


def test_a_pair_with_large_amounts_and_every_fact_of_the_catalogue_is_decided():
    dice = random.Random(6)
    for _ in range(15):
        checked(*wide_pair(dice), VOCABULARY)


def wide_pair(dice):
    def widened(entry):
        bounds = ["over: 30%", "under: 30%", "over: 90%, under: 95%", "at_least: 30%, up_to: 30%", "at_least: 100%"]
        share = f"refunded_share: {{{dice.choice(bounds)}}}"
        more = [share, share, "customer_refunds: {under: 1}", "payee_listed: false", "role: clerk", "requester: a@b.c"]
        entry = entry.replace("when: {", f"when: {{{dice.choice(more)}, ") if dice.random() < 0.4 else entry
        return re.sub(r"\d(?= JPY)", lambda number: str(int(number[0]) * dice.choice([1, 37, 1000, 50_000])), entry)

    def changed(number):
        return str(dice.choice([int(number[0]), int(number[0]), int(number[0]) + 1, 2 * int(number[0])]))

    parts = [list(map(widened, part)) for part in random_parts(dice)]
    return compiled(*parts), compiled(*([re.sub(r"\d+(?= JPY)", changed, entry) for entry in part] for part in parts))


def test_the_unreachable_rules_are_exactly_those_that_no_request_reaches():
    dice, warnings = random.Random(3), 0
    for _ in range(30):
        policy = compiled([random_rule(dice) for _ in range(6)])
        in_euros = [{name: one for name, one in r[0].facts.items() if not isinstance(one, Money)} for r in REQUESTS]
        firsts = (
            next((rule.id for rule in policy.rules if rule.matches(facts)), None)
            for facts in [*in_euros, *(items[0].facts for items in REQUESTS)]
        )
        warned = {finding.rule.id for finding in unreachable_rules(policy, SMALL)}
        warnings += len(warned)

        assert warned == {rule.id for rule in policy.rules} - set(firsts)
    assert warnings > 15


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


def test_changes_to_the_standard_policy_are_found_to_the_cent():
    old = shared_path("policies/standard.yaml").read_text()

    def changes(this, that):
        return checked(compile_policy(old, WIDE), compile_policy(old.replace(this, that), WIDE), WIDE)

    assert changes("id: ", "id: renamed-") == []
    (rule,) = changes("create_refund, amount: {over: 50 USD}", "create_refund, amount: {over: 50.01 USD}")
    assert (rule.direction, [str(item.amount) for item in rule.example.items]) == ("looser", ["50.01 USD"])
    assert (rule.before.rules[0].id, rule.after.rules[0].id) == ("refund-large", "refund-small")
    (limit,) = changes("max: 200 USD", "max: 200.01 USD")
    assert (str(limit.example.items[0].amount), str(limit.before.excesses[0].used)) == ("0.01 USD", "200.00 USD")
    (people,) = changes("count: 1}", "count: 2}")
    assert (people.direction, people.after.approvers.count) == ("tighter", 2)
    settings = changes("24h\n\n", "2d\n  self_approval: true\ntools_off: get_capture\n")
    assert [(change.direction, change.setting) for change in settings] == [
        ("looser", "approval.expires_after"),
        ("looser", "approval.self_approval"),
        ("tighter", "tools_off"),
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
