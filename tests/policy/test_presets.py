from importlib.resources import files

import pytest

from approvals.catalogue import VOCABULARY
from merchants.money import Money
from policy.compiler import compile_policy
from policy.editing import Editor
from policy.presetting import History, InvalidAmounts, Preset, preset_source, questions


def yen(amount):
    return Money(amount, "JPY")


HISTORY = History(
    usual_sale=yen(4321),
    largest_sale=yen(61_000),
    usual_payout=yen(9000),
    largest_payout=yen(30_000),
    largest_day_out=yen(20_000),
)


def suggested(preset, currency, history):
    return {question.name: question.suggestion for question in questions(preset, currency=currency, history=history)}


@pytest.mark.parametrize("preset", Preset)
def test_a_preset_is_in_the_shops_currency_and_covers_every_write_tool(preset):
    answers = suggested(preset, "JPY", HISTORY)
    source = preset_source(preset, currency="JPY", amounts=answers)
    policy = compile_policy(source, VOCABULARY)
    assert {text for place in Editor(source).amounts().values() for text in place} == set(map(str, answers.values()))
    assert "# The first rule that matches decides." in source
    assert policy.self_approval == (preset is Preset.ONE_PERSON)

    # With no other fact given, only a rule for all of a tool's requests can match.
    last = {tool: next(rule for rule in policy.rules if rule.matches({"tool": tool})) for tool in VOCABULARY.tools}
    assert {last[tool].then for tool in ("add_payee", "update_payee", "remove_payee")} == {"needs_approval"}
    usual = "needs_approval" if preset is Preset.CAUTIOUS else "allow"
    assert last["create_refund"].then == last["create_payout"].then == usual


def test_suggestions_come_from_history_in_that_currency_and_never_from_a_rate():
    answers = suggested(Preset.STANDARD, "JPY", HISTORY)
    assert (answers["refund_free"], answers["refund_ceiling"]) == (yen(4400), yen(130_000))
    assert answers["daily_outflow"] == yen(130_000)
    assert set(suggested(Preset.STANDARD, "EUR", HISTORY).values()) == {None}
    source = preset_source(Preset.STANDARD, currency="USD", amounts=suggested(Preset.STANDARD, "USD", History()))
    assert source == (files("policy") / "presets" / "standard.yaml").read_text()


def test_missing_foreign_and_contradictory_amounts_are_named():
    answers = suggested(Preset.STANDARD, "JPY", HISTORY) | {"sale_free": Money(5, "USD"), "refund_daily": yen(1)}
    del answers["payout_free"]
    with pytest.raises(InvalidAmounts) as raised:
        preset_source(Preset.STANDARD, currency="JPY", amounts=answers)
    assert raised.value.problems.keys() == {"sale_free", "payout_free", "refund_daily"}
