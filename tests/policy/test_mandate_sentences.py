import json

import pytest

from approvals.catalogue import VOCABULARY
from policy.compiler import compile_policy
from policy.entries import entry_of
from policy.mandates import Mandate, empty_source
from policy.sentences import Dialect, Why, draft, from_grammar, from_model_reply

EMPTY = empty_source("USD")
DIALECT = Dialect(is_mandate=True, categories=frozenset({"candle-wax", "postage", "عطور"}))
HEADLINE = "Packaging up to $90 a week, ask me above $40, and no subscriptions or gift cards"
PACKAGING = [
    "gift_card subscription: deny",
    "over 40 USD packaging: needs_approval owner 1",
    "packaging: allow",
    "packaging: week 90 USD deny",
]


def drafted(sentence, source=EMPTY):
    return draft(from_grammar(sentence, DIALECT), source=source, vocabulary=VOCABULARY)


def flat(value):
    if isinstance(value, dict):
        return flat([[key, one] if key in {"over", "up_to"} else one for key, one in value.items()])
    return " ".join(map(flat, value)) if isinstance(value, list) else value


def in_short(source):
    """Each rule and limit in full and in order, but for its id and for the tool `request_purchase`."""
    mandate = compile_policy(source, VOCABULARY)
    lines = (
        f"{flat(one['when'])}: {flat(list(one.values())[2:])}" for one in map(entry_of, mandate.rules + mandate.limits)
    )
    assert all(rule.when[0].fact in {"tool", "effect"} for rule in mandate.rules + mandate.limits)
    return [line.removeprefix("request_purchase").strip() for line in lines]


@pytest.mark.parametrize(
    "sentence",
    [
        HEADLINE,
        "No gift cards or subscriptions. Ask me about anything over $40. A weekly budget of $90 for packaging.",
        "التغليف حتى ٩٠ دولارًا في الأسبوع، واسألني فوق ٤٠ دولارًا، ولا اشتراكات أو بطاقات هدايا",
        "مواد التغليف بحد أقصى 90 دولار أسبوعيًا، اسألني إذا تجاوز المبلغ 40 دولارًا، ولا اشتراكات ولا بطاقات هدايا",
        "ينفق ٩٠ دولارًا أسبوعيًا على التغليف. ما زاد عن ٤٠ دولارًا يحتاج موافقتي. ممنوع الاشتراكات وبطاقات الهدايا",
        "تغليف لحد تسعين دولار بالأسبوع، استأذني فيما يزيد عن أربعين دولار، بدون اشتراكات أو بطاقات هدايا",
    ],
)
def test_a_budget_a_threshold_and_refusals_make_exactly_their_mandate(sentence):
    result = drafted(sentence)
    assert (in_short(result.source), result.not_understood) == (PACKAGING, ())
    assert drafted(sentence, result.source).source == result.source


def test_the_ordinary_variations():
    for sentence, wanted in {
        "It may spend $80 a week on software. Ask me above $50. No gift cards.": [
            "gift_card: deny",
            "over 50 USD software: needs_approval owner 1",
            "software: allow",
            "software: week 80 USD deny",
        ],
        "Candle wax and office supplies up to $200 a month, at most 5 purchases an hour, no crypto": [
            "crypto: deny",
            "candle-wax office: allow",
            "candle-wax office: month 200 USD deny",
            ": 1h 5 deny",
        ],
        "Packaging up to $90 a week and software up to $9 a day, ask me above $4": [
            "over 4 USD packaging software: needs_approval owner 1",
            "packaging: allow",
            "software: allow",
            "packaging: week 90 USD deny",
            "software: day 9 USD deny",
        ],
        "Packaging is fine, ask me above $40; software is fine, ask me above $100": [
            "over 40 USD packaging: needs_approval owner 1",
            "packaging: allow",
            "over 100 USD software: needs_approval owner 1",
            "software: allow",
        ],
        "الشحن والعطور حتى ٣٠ دولارًا يوميًا": ["postage عطور: allow", "postage عطور: day 30 USD deny"],
        "Packaging is fine. It may spend $80 a week": ["packaging: allow", "packaging: week 80 USD deny"],
        "Small refunds up to $20 alone, up to $100 a day": [
            "create_refund up_to 20 USD: allow",
            "refund: day 100 USD deny",
        ],
        "Packaging is fine. No refunds. Ask me above $40": [
            "create_refund: deny",
            "over 40 USD packaging: needs_approval owner 1",
            "packaging: allow",
        ],
    }.items():
        result = drafted(sentence)
        assert (in_short(result.source), result.not_understood) == (wanted, ()), sentence


def test_a_later_sentence_keeps_to_what_is_covered_and_lifts_no_guard():
    later = drafted("Ask me above $10", drafted(HEADLINE).source)
    assert in_short(later.source) == [line.replace("40", "10") for line in PACKAGING]
    buyer = Mandate.BUYER.source("USD")
    assert [change.id for change in drafted("Packaging up to $90 a week", buyer).changes] == ["packaging-limit"]


def test_nothing_is_loosened_beside_words_that_were_not_understood():
    before = drafted(HEADLINE).source
    for sentence in [
        "Gizmos up to $900 a week, ask me above $400",
        "Packaging up to $900 a week, ask me when it seems dear",
        "Software up to $90 a week without subscriptions",
        "No software or gift cards",
        "Small refunds alone",
        "Don't spend $900 a week on packaging",
        "Software over $90 a week",
        "Managers can buy software",
    ]:
        result = drafted(sentence, before)
        assert (result.source, result.understood) == (before, ()), sentence
    result = drafted("Packaging up to $90 a week, ask me above forty-ish, no gift cards")
    assert in_short(result.source) == ["gift_card: deny"]
    assert [part.why for part in result.not_understood] == [Why.WORDS, Why.WITHHELD]


def test_a_model_gives_the_same_mandate_and_may_drop_no_refusal():
    def read(*kinds):
        ninety, forty = ([{"value": value, "currency": "$"}] for value in ("90", "40"))
        clauses = [
            {
                "text": HEADLINE[:26],
                "outcome": "allow",
                "categories": ["packaging"],
                "cap": {"window": "week", "amounts": ninety},
            },
            {
                "text": "ask me above $40",
                "outcome": "needs_approval",
                "approver": "owner",
                "amount": [{"comparison": "over", "amounts": forty}],
            },
            {"text": "no subscriptions or gift cards", "outcome": "deny", "looks_like": kinds},
        ]
        reading = from_model_reply(HEADLINE, json.dumps({"clauses": clauses}), DIALECT)
        return draft(reading, source=EMPTY, vocabulary=VOCABULARY).source

    assert in_short(read("subscription", "gift_card")) == PACKAGING
    assert read("subscription") == EMPTY
