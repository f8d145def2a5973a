"""A policy decision, against the same rules in Cedar."""

import json
import random
import time
from datetime import UTC, datetime

import cedarpy

from merchants.money import Money
from policy.compiler import compile_policy
from policy.evaluator import Item, evaluate
from policy.language import Decision, OneOf
from policy.vocabulary import AMOUNT, PAYEE_LISTED, REPEAT, RUNNING_TOTAL, ToolProfile, Vocabulary
from tests.bench.rows import Row

REQUESTS = 1000
ROUNDS = 9
NOW = datetime(2027, 1, 12, 17, tzinfo=UTC)
EFFECT_OF = {
    "create_refund": "refund",
    "accept_dispute_claim": "refund",
    "create_payout": "payout",
    "create_order": "",
    "create_invoice": "",
}
FACTS = frozenset({AMOUNT, RUNNING_TOTAL, REPEAT, PAYEE_LISTED})
VOCABULARY = Vocabulary(tuple(ToolProfile(tool, FACTS, frozenset({effect})) for tool, effect in EFFECT_OF.items()))
STAFF = [f"clerk{number}@shop.example" for number in range(60)]
SHOP_WIDE = [
    ("effect: refund, running_total: {over: 1000 USD}", "deny"),
    ("tool: create_refund, amount: {over: 50 USD}", "needs_approval"),
    ("tool: create_refund, repeat: true", "needs_approval"),
    ("tool: create_refund", "allow"),
    ("tool: accept_dispute_claim", "needs_approval"),
    ("tool: create_order, amount: {over: 500 USD}", "needs_approval"),
    ("tool: create_order", "allow"),
    ("effect: payout, running_total: {over: 500 USD}", "deny"),
    ("effect: payout, payee_listed: false", "needs_approval"),
    ("tool: create_payout, amount: {over: 50 USD}", "needs_approval"),
    ("tool: create_payout", "allow"),
    ("tool: create_invoice, amount: {up_to: 500 USD}", "allow"),
]


def policy_of(size, dice):
    """The shop-wide rules come last, so most requests must first be held against every personal one."""
    personal = [
        (
            f"tool: {dice.choice([*EFFECT_OF])}, requester: {dice.choice(STAFF)}, "
            f"amount: {{{dice.choice(['over', 'up_to'])}: {dice.randint(1, 400)} USD}}",
            dice.choice([*Decision]),
        )
        for _ in range(size - len(SHOP_WIDE))
    ]
    rules = (f"  - {{id: r{n}, when: {{{when}}}, then: {then}}}" for n, (when, then) in enumerate(personal + SHOP_WIDE))
    return compile_policy("\n".join(["version: 1", "currencies: [USD]", "rules:", *rules]), VOCABULARY)


def a_request(dice):
    tool, amount = dice.choice([*EFFECT_OF]), Money(round(10 ** dice.uniform(2, 5.2)), "USD")
    facts = {
        "tool": tool,
        "effect": EFFECT_OF[tool],
        "requester": dice.choice(STAFF),
        "amount": amount,
        "running_total": amount + Money(dice.choice([0, 2000]), "USD"),
        "repeat": dice.random() < 0.2,
        "payee_listed": dice.random() < 0.8,
    }
    return Item(amount=amount, facts=facts)


class Cedar:
    """All is parsed before the clock starts, even each request's facts, and the requests go in one batch.

    Every rule is a `permit`, and the first that Cedar names decides. That spares it "and no earlier rule matches".
    """

    def __init__(self, policy, items):
        self.rules = {f"policy{number}": rule for number, rule in enumerate(policy.rules)}
        self.order = {name: number for number, name in enumerate(self.rules)}
        self.policies = cedarpy.PolicySet.from_str("\n".join(map(self.permit, policy.rules)))
        self.requests, entities = [], []
        for number, item in enumerate(items):
            facts = {name: value.minor if isinstance(value, Money) else value for name, value in item.facts.items()}
            entities.append({"uid": {"type": "Request", "id": str(number)}, "attrs": facts, "parents": []})
            self.requests.append(
                {
                    "principal": {"type": "Member", "id": facts["requester"]},
                    "action": {"type": "Action", "id": facts["tool"]},
                    "resource": entities[-1]["uid"],
                }
            )
        self.entities = cedarpy.Entities.from_json_str(json.dumps(entities))

    @staticmethod
    def permit(rule):
        scope, tests = {"requester": "principal", "tool": "action"}, []
        for condition in rule.when:
            if isinstance(condition, OneOf):
                (value,) = map(json.dumps, condition.values)
                if condition.fact in scope:
                    scope[condition.fact] += f" == {'Action' if condition.fact == 'tool' else 'Member'}::{value}"
                else:
                    tests.append(f"resource.{condition.fact} == {value}")
            else:
                sign = {"over": ">", "up_to": "<="}[condition.comparison]
                tests.append(f"resource.{condition.fact} {sign} {condition.bounds['USD'].minor}")
        when = f" when {{ {' && '.join(tests)} }}" if tests else ""
        return f"permit({', '.join(scope.values())}, resource){when};"

    def decide(self):
        return cedarpy.is_authorized_batch(self.requests, self.policies, self.entities)

    def verdict(self, answer):
        assert not answer.diagnostics.errors
        rule = self.rules.get(min(answer.diagnostics.reasons, key=self.order.get, default=None))
        return rule.then if rule else Decision.DENY, rule


def microseconds_each(decide):
    began = time.process_time()
    decide()
    return (time.process_time() - began) / REQUESTS * 1e6


def compare(size):
    dice = random.Random(size)
    policy, items = policy_of(size, dice), [a_request(dice) for _ in range(REQUESTS)]
    cedar = Cedar(policy, items)

    def decide():
        return [evaluate(policy, [item], spent=(), now=NOW, zone=UTC) for item in items]

    verdicts = [(verdict.decision, *verdict.rules) for verdict in decide()]
    assert verdicts == [*map(cedar.verdict, cedar.decide())]
    assert {decision for decision, _ in verdicts} == {*Decision}
    rounds = [(microseconds_each(decide), microseconds_each(cedar.decide)) for _ in range(ROUNDS)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    return Row.at_least(
        3,
        work=f"A policy decision, at {size} rules",
        measured=f"{ours:.1f} µs",
        baseline=f"`cedarpy`: {theirs:.1f} µs",
        ratio=theirs / ours,
    )


def measure():
    yield from map(compare, (12, 200))
