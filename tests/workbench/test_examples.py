"""An example request reads as words, whatever the rule names."""

import re

import pytest
from django.utils import translation

from approvals.catalogue import VOCABULARY
from merchants.text import without_marks
from policy.analysis import compare, wording
from policy.compiler import compile_policy

WHENS = [
    "tool: create_refund, payment_age: {over: 30d}, refunded_share: {at_least: 50%}, customer_refunds: {over: 2}",
    "tool: create_refund, running_total: {over: 90 USD}, amount: {under: 5 USD}, hours: 22:00-06:00, weekday: friday",
    "tool: create_payout, payee_listed: true, has_invoice_ref: false, merchant_category_code: 5734, asked_by: agent",
]


def examples(language):
    def policy(*rules):
        source = f"version: 1\ncurrencies: USD\nrules: [{', '.join([*rules, '{id: rest, when: {}, then: deny}'])}]"
        return compile_policy(source, VOCABULARY)

    changes = (compare(policy(), policy(f"{{id: a, when: {{{when}}}, then: allow}}"), VOCABULARY) for when in WHENS)
    with translation.override(language):
        return [without_marks(wording.example(found[0].example)) for found in changes]


@pytest.mark.parametrize(("language", "foreign"), [("en", "[_\u0621-\u064a]"), ("ar", "[_a-z]")])
def test_no_name_of_the_yaml_is_left(language, foreign):
    assert [text for text in examples(language) if re.search(foreign, text)] == []


def test_an_example_stands_on_the_boundary():
    age, clock, payout = examples("en")

    assert "the payment's age is just over 30 days" in age
    assert "a running total of $90.01" in clock
    assert "it is asked for on Friday" in clock
    assert "it names no invoice" in payout


def test_a_batch_that_mixes_kinds_of_payee_says_how_much_goes_to_each():
    def policy(unlisted):
        return compile_policy(
            f"""
            version: 1
            currencies: USD
            rules:
              - {{id: new, when: {{effect: payout, payee_listed: false, amount: {{over: 90 USD}}}}, then: {unlisted}}}
              - {{id: rest, when: {{}}, then: allow}}
            limits: [{{id: few, when: {{payee_listed: false}}, window: day, max: 5 USD, then: deny}}]
            """,
            VOCABULARY,
        )

    (change,) = compare(policy("deny"), policy("allow"), VOCABULARY)
    text = without_marks(wording.example(change.example))

    assert re.search(r"\$90.01.* for \S+ of it the payee is not on .* for \S+ of it the payee is on ", text), text
