import sys
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.parser import read, terms_in
from agent.parser.lexicon import frame_lexicon
from tests.parser.helpers import A, B, only

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

COMMON = [A, B, "refund", "رجع", "make order", "$20", "50", "1.250", "9" * 30, "million", "and", "و", '"', "<a>", "\n>"]
COMMON += [
    "pay",
    "ادفع",
    "a@b.co",
    "PP-D-1",
    "invoice",
    "each",
    "for",
    "to",
    ":",
    "tell the buyer",
    "offer",
    "add payee",
]
pieces = st.sampled_from(COMMON) | st.sampled_from(sorted(map(" ".join, frame_lexicon().phrases))) | st.text(max_size=4)
word_salad = st.builds(str.join, st.sampled_from([" ", "", ", "]), st.lists(pieces, max_size=14))


@seeded
@given(st.lists(word_salad | st.text(), min_size=1, max_size=3))
def test_any_text_gives_a_sound_reading(messages):
    reading = read(messages)
    assert bool(reading.commands) != bool(reading.refusal)
    assert all(amount.value != 0 for amount in terms_in(messages[0]).amounts)
    for command in reading.commands:
        assert sum(map(bool, [command.amount, command.share, command.rest])) <= 1
        assert (
            sum(map(bool, [command.paypal_id, command.search, command.refers_back])) + (command.position is not None)
            <= 1
        )
        assert command.question or all(item.amount and bool(item.address) != bool(item.payee) for item in command.items)
        assert command.amount is None or command.amount > 0
        for text in filter(None, [command.reason, command.note_to_payer, command.description]):
            assert any(text in message for message in messages)


@seeded
@given(
    cents=st.integers(1, 10**9),
    grouped=st.booleans(),
    glyphs=st.sampled_from(["0123456789.,", "٠١٢٣٤٥٦٧٨٩٫٬", "۰۱۲۳۴۵۶۷۸۹.,"]),
    unit=st.sampled_from(["${}", "{}$", "{} USD", "{} دولار", "بـ{} دُولار", "{}دولار"]),
    sentence=st.sampled_from(
        ["refund {} of {}", "please refund {} on {} 🙏", "رجّع {} من {} لأنه مكسور", "{} رجعها من {}"]
    ),
    space=st.sampled_from([" ", "  ", "\u00a0", "\u202f", "\t"]),
    marks=st.lists(st.tuples(st.integers(0, 70), st.sampled_from("\u200e\u200f\u202a\u202c\u2066\u2069\u061c\u200b"))),
)
def test_an_amount_survives_decoration(cents, grouped, glyphs, unit, sentence, space, marks):
    amount = Decimal(cents).scaleb(-2)
    digits = format(amount, ",f" if grouped else "f").translate(str.maketrans("0123456789.,", glyphs))
    message = sentence.format(unit.format(digits), A).replace(" ", space)
    for position, mark in marks:
        message = message[:position] + mark + message[position:]
    command = only(message)
    assert (command.amount, command.currency, command.paypal_id, command.doubts) == (amount, "USD", A, frozenset())


@seeded
@given(
    payments=st.lists(st.tuples(st.integers(1, 999), st.booleans()), min_size=1, max_size=4),
    language=st.sampled_from([("pay", "${} to {}", "{1} ${0}"), ("ادفع", "{} دولار إلى {}", "لـ {1} {0} دولار")]),
    joint=st.sampled_from([", ", " and ", "\n", "; ", " و ", " "]),
)
def test_amounts_never_swap_between_payees(payments, language, joint):
    verb, *orders = language
    parts = [orders[order].format(amount, f"p{number}@example.com") for number, (amount, order) in enumerate(payments)]
    command = only(f"{verb} {joint.join(parts)}")
    if joint == " " and command.question:
        return
    assert (command.question, command.doubts) == (None, frozenset())
    meant = [(amount, f"p{number}@example.com") for number, (amount, _) in enumerate(payments)]
    assert [(item.amount, item.address) for item in command.items] == meant


def calls_made(message):
    """A measure of work that, unlike the clock, does not depend on the machine's load."""
    count = 0

    def tally(*_):
        nonlocal count
        count += 1

    previous = sys.getprofile()
    sys.setprofile(tally)
    try:
        read([message])
    finally:
        sys.setprofile(previous)
    return count


@pytest.mark.parametrize("opening", ["", f"refund $5 of {A} ", "make an order "])
@pytest.mark.parametrize(
    "unit",
    ["$1 ", "1,", "one ", "the ", "for a ", "not ", "and $1 ", "refund ", "capture ", ", broken", '" ', "ولل", "<a>"],
)
def test_work_grows_in_line_with_the_input(opening, unit):
    short, long = (calls_made(opening + unit * (length // len(unit))) for length in (200, 800))
    assert long < 5 * short


@pytest.mark.parametrize(
    ("opening", "unit"),
    [
        *(("pay a@b.co ", unit) for unit in ["a@b.co $1, ", "Sam and ", "for a ", "لسام ", "ref 1-", ", it broke"]),
        *(("invoice a@b.co $5 ", unit) for unit in ["a@b.co ", "for a ", "Sam ", ", send it"]),
        ("tell the buyer ", "the "),
    ],
)
def test_work_on_a_frame_grows_in_line_with_the_input(opening, unit):
    short, long = (calls_made(opening + unit * (length // len(unit))) for length in (200, 800))
    assert long < 5 * short
