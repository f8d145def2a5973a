from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from merchants.money import Money
from policy.compiler import compile_policy
from policy.document import InvalidPolicy
from policy.evaluator import Item, evaluate
from policy.vocabulary import clock_facts, share_of
from tests.policy.catalogue import WIDE

DAY = 86_400
NOW = datetime(2027, 1, 1, 22, 30, tzinfo=UTC)


def allowing(when, more=""):
    return compile_policy(f"version: 1\ncurrencies: [USD]\nrules: [{{id: a, when: {when}, then: allow}}]\n{more}", WIDE)


def usd(minor):
    return Money(minor, "USD")


@pytest.mark.parametrize(
    ("fact", "written", "inside", "outside"),
    [
        ("amount", "{at_least: 5 USD, under: 6 USD}", [usd(500), usd(599)], [usd(499), usd(600)]),
        ("payment_age", "{over: 30d}", [30 * DAY + 1], [30 * DAY]),
        ("refunded_share", "{over: ٥٠٪}", [share_of(usd(500_001), usd(10**6))], [share_of(usd(1), usd(2))]),
        ("refunded_share", "{at_least: 100%}", [share_of(usd(7), usd(7))], [share_of(usd(999_999), usd(10**6))]),
        ("customer_refunds", "{up_to: 2}", [0, 2], [3]),
        ("hours", "09:00-17:30", [540, 1049], [539, 1050]),
        ("hours", "[22:00-06:00, 12:00 - 13:00]", [1320, 0, 359, 720], [360, 780, 1319]),
        ("hours", "00:00-24:00", [0, 1439], []),
        ("weekday", "[friday, saturday]", ["friday"], ["sunday"]),
        ("role", "manager", ["manager"], ["owner"]),
        ("requester", "Sam@Example.com", ["sam@example.com"], ["kim@example.com"]),
        ("asked_by", "agent", ["agent"], ["person"]),
        ("merchant_category_code", "[0742, 5734]", ["0742"], ["742"]),
    ],
)
def test_a_condition_holds_exactly_up_to_its_edges(fact, written, inside, outside):
    (rule,) = allowing(f"{{{fact}: {written}}}").rules

    assert [value for value in inside + outside if rule.matches({fact: value})] == inside
    assert not rule.matches({})


@pytest.mark.parametrize(
    ("when", "more", "cause"),
    [
        ("{hours: 9-5}", "", "24-hour clock"),
        ("{hours: 09:00-09:00}", "", "two different times"),
        ("{hours: 09:00-24:01}", "", "24-hour clock"),
        ("{refunded_share: {over: 0.5}}", "", "whole percentage"),
        ("{merchant_category_code: 742}", "", "four digits"),
        ("{}", "tools_off: [get_captur]", "Did you mean “get_capture”"),
        ("{}", "signals: {anomaly: yes}", "“true” or “false”"),
    ],
)
def test_a_mistaken_value_is_explained(when, more, cause):
    with pytest.raises(InvalidPolicy, match=cause):
        allowing(when, more)


def test_the_clock_is_the_shops():
    assert clock_facts(NOW, ZoneInfo("Asia/Dubai")) == {"hours": 150, "weekday": "saturday"}


def test_a_switch_and_the_anomaly_signal_only_tighten():
    def decision(more, *, unusual=False):
        items = [Item(amount=None, facts={"tool": "add_payee"})]
        return evaluate(allowing("{}", more), items, spent=[], now=NOW, zone=UTC, unusual=unusual).decision

    assert decision("tools_off: []", unusual=True) == decision("signals: {anomaly: true}") == "allow"
    assert decision("signals: {anomaly: true}", unusual=True) == "needs_approval"
    assert decision("signals: {anomaly: true}\ntools_off: add_payee", unusual=True) == "deny"
