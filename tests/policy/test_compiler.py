from dataclasses import replace
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from approvals.catalogue import VOCABULARY, WRITE_TOOLS
from policy.analysis import compare
from policy.compiler import compile_policy
from policy.document import MAX_BYTES, InvalidPolicy, decode
from tests.policy.catalogue import WIDE
from tests.shared import shared_path

STANDARD = (files("policy") / "presets" / "standard.yaml").read_text()
SMALL = """\
version: 1
currencies: [USD, EUR]
rules:
  - id: large
    when: {tool: create_refund, amount: {over: [50 USD, 45 EUR]}}
    then: needs_approval
limits:
  - id: daily
    when: {effect: refund}
    window: day
    max: [200 USD, 180 EUR]
    then: deny
"""


def problems(source):
    with pytest.raises(InvalidPolicy) as raised:
        compile_policy(source, VOCABULARY)
    return [(problem.line, problem.message) for problem in raised.value.problems]


@pytest.mark.parametrize(
    ("right", "wrong", "line", "cause"),
    [
        ("amount:", "amout:", 5, "Did you mean “amount”?"),
        ("create_refund", "get_capture", 5, "Unknown “get_capture”"),
        ("effect: refund", "effect: refunds", 9, "Did you mean “refund”?"),
        ("limits:", "limit:", 7, "Did you mean “limits”?"),
        ("    then: deny", "    then: deny\n    then: needs_approval", 13, "Duplicate key “then”"),
        ("{effect: refund}", "{effect: refund, effect: payout}", 9, "Duplicate key “effect”"),
        ("id: daily", "id: large", 8, "Duplicate id “large”"),
        ("id: daily", "id: my daily", 8, "no spaces"),
        ("[50 USD, 45 EUR]", "50 USD", 5, "leaves out EUR"),
        ("[200 USD, 180 EUR]", "[180 EUR]", 11, "leaves out USD"),
        ("45 EUR", "45 EUR, 40 GBP", 5, "GBP is not listed"),
        ("45 EUR", "45 USD", 5, "two amounts"),
        ("50 USD", "50", 5, "1250.50 USD"),
        ("50 USD", "1,000 USD", 5, "no separator for thousands"),
        ("50 USD", "-50 USD", 5, "1250.50 USD"),
        ("50 USD", "50.001 USD", 5, "more decimals"),
        ("[USD, EUR]", "[USD, SAR]", 2, "Unknown “SAR”"),
        ("{over: [50 USD, 45 EUR]}", "{}", 5, "“over” or “up_to”"),
        ("{tool: create_refund,", "{repeat: no,", 5, "“true” or “false”"),
        ("{tool: create_refund,", "{tool: [],", 5, "empty"),
        ("when: {effect: refund}", "when:", 9, "“key: value”"),
        ("    then: needs_approval\n", "", 4, "“then” is missing"),
        ("then: deny", "then: allow", 12, "Unknown “allow”"),
        ("then: deny", "then: deny\n    approvers: {count: 2}", 13, "only with"),
        ("then: needs_approval", "then: needs_approval\n    approvers: {count: 0}", 7, "from 1 to 10"),
        ("window: day", "window: 0h", 10, "24h"),
        ("window: day", "window: 9999d", 10, "a year at most"),
        ("window: day", "window: day\n    max_count: 3", 8, "not both"),
        ("version: 1", "version: 2", 1, "Unknown “2”"),
        ("    window", "\twindow", 10, "spaces, not tabs"),
        ("{effect: refund}", "{effect: refund", 9, "bracket is not closed"),
        ("window: day", "window: 'day", 10, "quotation mark"),
        ("    window", "   window", 10, "not indented"),
        ("window: day", "window: @day", 10, "special meaning"),
        ("window: day", "window: \x07", 10, "control character"),
        ("limits:", "---\nlimits:", 7, "one document"),
        (SMALL, "# nothing\n", 1, "empty"),
    ],
)
def test_a_mistake_is_named_with_its_line(right, wrong, line, cause):
    ((found_line, message),) = problems(SMALL.replace(right, wrong))

    assert (found_line, cause in message) == (line, True), message


def test_every_mistake_is_reported_at_once():
    source = SMALL.replace("create_refund", "refund").replace("45 EUR", "45").replace("day", "year")

    assert [line for line, _ in problems(source)] == [5, 5, 10]


@pytest.mark.parametrize(
    "saved",
    [
        SMALL.replace("\n", "\r\n").encode("utf-8-sig"),
        SMALL.replace("\n", "\r\n").encode("utf-16"),
        SMALL.translate(str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")).encode(),
        SMALL.replace("50 USD", "\u202a050.00\u00a0usd\u202c").replace("  ", "\u00a0 ").encode(),
        f"---\n{SMALL}...\n".encode(),
    ],
    ids=["notepad", "utf-16", "eastern digits", "copied from a chat", "document marks"],
)
def test_a_file_as_people_save_it_reads_the_same(saved):
    assert compile_policy(decode(saved), VOCABULARY) == compile_policy(SMALL, VOCABULARY)


def test_a_large_file_is_called_large_even_if_reading_stopped_inside_a_letter():
    with pytest.raises(InvalidPolicy, match="at most"):
        decode(("س" * MAX_BYTES).encode()[: MAX_BYTES + 1])


def test_a_file_in_a_code_page_is_refused_with_the_cause():
    with pytest.raises(InvalidPolicy, match="Save the file as UTF-8"):
        decode(f"{SMALL}# سياسة".encode("cp1256"))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (
            "a: &a [x, x]\n"
            + "".join(f"{chr(98 + n)}: &{chr(98 + n)} [*{chr(97 + n)}, *{chr(97 + n)}]\n" for n in range(24)),
            "Aliases",
        ),
        ("[" * 50_000, "nested too deeply"),
        ("# " + "x" * 100_000, "at most"),
        ("[" + "x," * 30_000, "too many entries"),
    ],
    ids=["alias bomb", "deep", "oversized", "dense"],
)
def test_a_hostile_file_gets_a_clear_error(source, cause):
    assert cause in problems(source)[0][1]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.integers(0, len(SMALL)), st.integers(0, 12), st.text("{}[]:,&*!?|>%@`'\"\\#-~\n\t Uu0x٥é", max_size=8))
def test_no_edit_makes_the_compiler_crash(at, cut, typed):
    source = SMALL[:at] + typed + SMALL[at + cut :]
    try:
        policy = compile_policy(source, VOCABULARY)
    except InvalidPolicy as error:
        found = error.problems
    else:
        found = []
        assert policy.currencies
    assert all(1 <= problem.line <= source.count("\n") + 2 for problem in found)


@pytest.mark.parametrize("name", ["standard", "strict", "mandate"])
def test_the_reference_policies_compile_for_a_catalogue_that_has_their_tools(name):
    source = shared_path(f"policies/{name}.yaml").read_text()

    assert len(compile_policy(source, WIDE).rules) == source.split("\nlimits:")[0].count("- id:")


def test_the_default_policy_holds_the_reference_less_the_tools_that_do_not_exist():
    reference = compile_policy(shared_path("policies/standard.yaml").read_text(), WIDE)
    ours = compile_policy(STANDARD, VOCABULARY)

    def applies(rule):
        return all(one.values & set(WRITE_TOOLS) for one in rule.when if one.fact == "tool")

    expected = list(filter(applies, reference.rules))
    assert [rule for rule in ours.rules if rule in expected] == expected
    assert (ours.limits, ours.expires_after) == (reference.limits, reference.expires_after)
    changes = compare(replace(reference, rules=tuple(expected)), ours, VOCABULARY)
    changed = {change.example.items[0].facts["tool"] for change in changes}
    assert changed.isdisjoint(WIDE.tools - {"add_payee"})
