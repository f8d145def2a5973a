import random
import re

import pytest

from merchants.money import Money
from policy.compiler import compile_policy
from policy.document import InvalidPolicy
from policy.editing import Editor, NoSuchEntry
from tests.policy.catalogue import WIDE

SOURCE = """\
# Our rules
version: 1
currencies: [USD]   # only dollars
rules:
  # Agreed in March
  - id: large
    when: {tool: create_refund,   amount: {over: ٥٠ USD}}  # ask Sam
    then: needs_approval

  - then: allow  # the rest
    id: small
    when:
      tool:
      - create_refund  # by card
      - create_order
  - {id: last, when: {}, then: deny}
# Limits come later
limits:
"""
NOTEPAD = "\ufeff" + SOURCE.replace("\n", "\r\n").replace("Our", "Our\u200f")
LIMIT = {"id": "daily", "when": {"effect": "refund"}, "window": "day", "max": Money(300_00, "USD"), "then": "deny"}


@pytest.mark.parametrize("source", [SOURCE, NOTEPAD, SOURCE.rstrip()])
def test_an_edit_touches_only_what_it_changes(source):
    editor = Editor(source)
    rule = {
        "id": "large",
        "when": {"amount": {"over": [Money(50_00, "USD")]}, "tool": ["create_refund"]},
        "then": "needs_approval",
        "approvers": {"role": "manager", "count": 1},
    }
    editor.change("large", rule)
    editor.move("large", before="small")
    editor.set("signals.anomaly", False)
    editor.set_currencies(["USD"], amounts={})
    assert editor.source() == source

    rule["when"]["amount"]["over"] = "75 USD"
    editor.change("large", rule | {"id": "big"})
    assert editor.source() == source.replace("٥٠", "75").replace("large", "big")


def test_comments_travel_with_their_rule_and_new_text_looks_like_the_rest():
    editor = Editor(SOURCE)
    editor.move("large", before="last")
    editor.remove("last")
    editor.change("small", {"id": "small", "when": {"tool": ["create_refund", "pay_order"]}, "then": "allow"})
    editor.add("limits", LIMIT)
    editor.set("approval.self_approval", True)
    editor.set("tools_off", {"add_payee"})
    editor.set_currencies(["USD", "JPY"], amounts={place: [Money(900, "JPY")] for place in editor.amounts()})
    assert editor.source() == (
        """\
# Our rules
version: 1
currencies: [USD, JPY]   # only dollars
approval:
  self_approval: true
tools_off: [add_payee]
rules:

  - then: allow  # the rest
    id: small
    when:
      tool:
      - create_refund  # by card
      - pay_order
  # Agreed in March
  - id: large
    when: {tool: create_refund,   amount: {over: [50 USD, 900 JPY]}}  # ask Sam
    then: needs_approval
# Limits come later
limits:
  - id: daily
    when: {effect: refund}
    window: day
    max: [300 USD, 900 JPY]
    then: deny
"""
    )


def test_random_edits_compile_to_what_was_asked_and_keep_the_comments_between_entries():
    chance = random.Random(6)
    for _ in range(40):
        editor = Editor(chance.choice([SOURCE, NOTEPAD]))
        for step in range(chance.randint(1, 6)):
            names = [rule["id"] for rule in editor.entries("rules")]
            when = chance.choice([{}, {"hours": "09:00-17:00"}, {"category": ["a: b", "#1", "x\ny", "شحن"]}])
            rule, before = {"id": f"r{step}", "when": when, "then": "deny"}, chance.choice([*names, None])
            match chance.randrange(4) if names else 0:
                case 0:
                    editor.add("rules", rule, before=before)
                case 1:
                    editor.change(chance.choice(names), rule)
                case 2:
                    editor.move(chance.choice(names), before=before)
                case 3:
                    editor.remove(chance.choice(names))
        source = editor.source()
        compiled = [(rule.id, rule.then) for rule in compile_policy(source, WIDE).rules]
        assert compiled == [(rule["id"], rule["then"]) for rule in editor.entries("rules")]
        assert len(re.findall("# (Our|only|Agreed|Limits)", source)) == 4


def test_what_cannot_be_edited_is_refused():
    for source in ["a: &a [1]\nb: *a", "[" * 50, "#" * 70_000, SOURCE.replace("id: small", "id: large")]:
        with pytest.raises(InvalidPolicy):
            Editor(source)
    editor = Editor(SOURCE)
    with pytest.raises(NoSuchEntry):
        editor.move("large", before="gone")
    with pytest.raises(InvalidPolicy, match="Duplicate"):
        editor.add("limits", LIMIT | {"id": "large"})
    assert editor.source() == SOURCE
    editor.add("rules", {"id": "long", "when": {"category": "x" * 64_000}, "then": "deny"})
    with pytest.raises(InvalidPolicy, match="at most"):
        editor.source()
