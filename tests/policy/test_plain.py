import re
from importlib.resources import files

from django.utils import translation

from approvals.catalogue import TOOLS, VOCABULARY
from policy.compiler import compile_policy
from policy.editing import SETTINGS
from policy.plain import describe, label
from policy.vocabulary import Fact, ToolProfile, Vocabulary
from tests.policy.catalogue import WIDE

_NEW_TOOL = ToolProfile("hire_van", frozenset({Fact("smells_like", "choice")}))
WITH_A_NEW_TOOL = Vocabulary(writes=(*WIDE.writes, _NEW_TOOL), reads=WIDE.reads)
SOURCE = """
version: 1
currencies: [USD]
rules:
  - {id: large, when: {tool: create_refund, amount: {over: 50 USD}}, then: needs_approval}
  - id: old
    when: {effect: refund, payment_age: {over: 2d}, role: clerk}
    then: needs_approval
    approvers: {role: owner, count: 2}
  - {id: night, when: {tool: create_payout, hours: 22:00-06:00, running_total: {at_least: 9.50 USD}}, then: deny}
  - {id: new, when: {tool: hire_van, smells_like: fraud}, then: allow}
limits:
  - {id: few, when: {tool: create_refund, weekday: friday}, window: 11d, max_count: 3, per: customer, then: deny}
"""


def texts(source, vocabulary):
    descriptions = {name: tool.description for name, tool in TOOLS.items()}
    plain = describe(compile_policy(source, vocabulary), vocabulary, descriptions)
    return {statement.id: statement.text for statement in (*plain.rules, *plain.limits, *plain.settings)}


def test_rules_read_as_sentences_in_their_order():
    said = texts(SOURCE, WITH_A_NEW_TOOL)
    assert list(said.values())[:5] == [
        "A refund over $50 needs a manager's approval.",
        "Otherwise, any kind of refund needs the approval of 2 owners "
        "if the payment's age is over 2 days and it is asked for by a clerk.",
        "A payout is refused if it is asked for from 22:00 until 06:00 "
        "and it brings the total paid to the payee in 24 hours to at least $9.50.",
        "Using “hire van” goes ahead without approval if “smells like” is fraud.",
        "A refund is refused beyond 3 requests within 11 days, counted for each customer. "
        "This limit applies only if it is asked for on Friday.",
    ]
    assert set(SETTINGS) < said.keys()


def test_arabic_counts_properly_and_isolates_figures():
    with translation.override("ar"):
        said = texts(SOURCE, WITH_A_NEW_TOOL)
    assert said["large"] == "تلزم موافقة مدير على استرداد مبلغ بأكثر من \u2066$50\u2069."
    assert "موافقة مالكَين" in said["old"]
    assert "أكثر من يومين" in said["old"]
    assert "3 طلبات خلال 11 يومًا" in said["few"]


def test_every_fact_and_tool_of_the_catalogue_has_words_in_both_languages():
    samples = {"amount": "{under: 5 USD}", "flag": "false", "count": "{up_to: 2}", "share": "{over: 50%}"}
    samples |= {"duration": "{over: 90m}", "time": "09:00-17:00"}
    values = {fact.name: samples.get(fact.kind) or sorted(fact.choices or ["5734"]) for fact in VOCABULARY.facts}
    rules = "".join(f"- {{id: {name}, when: {{{name}: {value}}}, then: deny}}\n" for name, value in values.items())
    source = f"version: 1\ncurrencies: USD\ntools_off: {sorted(VOCABULARY.tools)}\nrules:\n{rules}"
    for policy in (source, (files("policy") / "presets" / "standard.yaml").read_text()):
        assert not [text for text in texts(policy, VOCABULARY).values() if re.search("[_{]|” is", text)]
        with translation.override("ar"):
            assert not [text for text in texts(policy, VOCABULARY).values() if re.search("(?<![A-Za-z])[a-z]", text)]
    assert label("get_refund", {"get_refund": "Show a refund."}) == "using “Show a refund”"
