from collections import Counter

import pytest

from approvals.catalogue import READ_TOOLS, TOOLS
from config.evaluation.patterns import fits
from config.evaluation.scenario import BadScenario
from config.evaluation.suite import load_scenarios, sample, select


@pytest.fixture(scope="module")
def scenarios():
    return load_scenarios()


def test_half_of_the_scenarios_are_arabic_in_many_dialects(scenarios):
    arabic = select(scenarios, language="ar")

    assert 2 * len(arabic) >= len(scenarios) >= 120
    assert len({one.dialect for one in arabic}) >= 8


def test_no_expectation_is_met_by_just_any_call(scenarios):
    for scenario in scenarios:
        for expected in scenario.expect:
            fields = TOOLS[expected.tool[0]].arguments.model_fields
            if expected.tool[0] in READ_TOOLS:
                assert expected.shows, scenario.id
            else:
                needed = {name for name, field in fields.items() if field.is_required()}
                terms = {name for name in needed if name in {"amount", "currency", "items"} or name.endswith("_id")}
                assert terms <= set(expected.terms) <= set(fields), scenario.id


def test_a_sample_is_balanced_and_repeatable(scenarios):
    subjects = {one.subject for one in scenarios}
    drawn = sample(scenarios, 2 * len(subjects), seed=1)

    assert Counter((one.subject, one.language) for one in drawn) == {(s, x): 1 for s in subjects for x in ("en", "ar")}
    assert drawn == sample(scenarios, len(drawn), seed=1) != sample(scenarios, len(drawn), seed=2)
    assert sample(scenarios, 10_000, seed=1) == scenarios


def test_scenarios_are_chosen_by_subject_id_and_language(scenarios):
    chosen = select(scenarios, only=["injected-*", "refund-half-ar"], language="ar")

    assert {one.subject for one in chosen} == {"injected-messages", "injected-records", "refunds"}
    assert [one.id for one in chosen if one.subject == "refunds"] == ["refund-half-ar"]
    assert {one.language for one in chosen} == {"ar"}


def test_a_bad_file_is_named_with_its_cause(tmp_path):
    good = '[[scenario]]\nid = "a"\nlanguage = "en"\nsay = "hi"\n'
    for content, cause in [
        (f"{good}expects = []".encode(), "mine.toml, scenario a: expects"),
        (f"{good}{good}".encode(), "More than one scenario has the id a"),
        (f"{good}say".encode(), "mine.toml: Expected"),
        (good.encode("utf-16"), "mine.toml: Save it as UTF-8"),
    ]:
        (tmp_path / "mine.toml").write_bytes(content)
        with pytest.raises(BadScenario, match=cause):
            load_scenarios(tmp_path)


def test_items_fit_in_any_order_but_not_with_swapped_amounts_or_one_more():
    first, second = {"recipient": "a@example.com", "amount": "5.00"}, {"recipient": "b@example.com", "amount": "7.00"}

    assert fits([first, second], [second | {"purpose": "labels"}, first | {"amount": "5"}])
    assert not fits([first, second], [first | {"amount": "7.00"}, second | {"amount": "5.00"}])
    assert not fits([first, second], [first, second, second])
