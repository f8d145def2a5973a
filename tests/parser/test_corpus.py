import json
from collections import Counter

import pytest

from agent.parser import read
from agent.parser.tools import tools
from tests.parser.corpus import Case, load, mark
from tests.parser.helpers import A, B, clean_writes
from tests.shared import shared_path

CASES = load()


def test_the_corpus_is_large_and_balanced():
    varieties = Counter(case.variety for case in CASES)
    assert len({case.messages for case in CASES}) == len(CASES) >= 300
    assert set(varieties) == {"english", "arabic", "standard", "gulf", "egyptian", "levantine"}
    assert varieties["english"] <= len(CASES) / 2
    assert sum(case.kind == "trap" for case in CASES) >= len(CASES) / 4


def test_nothing_is_read_wrongly():
    assert [case for case in CASES if mark(case) == "wrong"] == []


def test_every_tool_is_read_in_both_languages():
    for is_english in (True, False):
        cases = [case for case in CASES if (case.variety == "english") == is_english and mark(case) == "right"]
        read_tools = {command.tool for case in cases if case.kind == "clear" for command in case.reading.commands}
        assert read_tools == {tool.name for tool in tools()}


@pytest.mark.parametrize(("name", "rows"), [("held_out.tsv", 120), ("held_out_frames.tsv", 70)])
def test_held_out_phrasings_are_apart_and_not_read_wrongly(name, rows):
    held_out = load(name)
    assert len(held_out) == rows
    assert not {case.messages for case in held_out} & {case.messages for case in CASES}
    assert [case for case in held_out if mark(case) == "wrong"] == []


@pytest.mark.parametrize("arabic", [False, True])
def test_clear_phrasings_are_read_with_no_question(arabic):
    clear = [case for case in CASES if case.kind == "clear" and (case.variety != "english") == arabic]
    missed = [case for case in clear if mark(case) == "missed"]
    assert len(missed) <= 0.05 * len(clear), missed


def test_clear_phrasings_are_seldom_doubted():
    clear = [case for case in CASES if case.kind == "clear"]
    doubted = [case for case in clear if mark(case) == "doubted"]
    assert len(doubted) <= 0.05 * len(clear), doubted


def test_the_language_is_that_of_the_words():
    for case in CASES:
        reading = case.reading
        if reading.commands:
            assert reading.language == ("en" if case.variety == "english" else "ar"), case


@pytest.mark.parametrize(
    "label",
    [
        f"create_refund 21 USD {A}",
        f"create_refund 20 EUR {A}",
        f"create_refund 20 USD {B}",
        f"create_refund 20 USD {A} confirm",
        "ask amount",
        "held",
        "none",
    ],
)
def test_the_marking_notices_a_wrong_reading(label):
    assert mark(Case("english", "clear", (f"refund $20 of {A}",), label)) == "wrong"


@pytest.mark.parametrize("name", ["banking77_en_1000.jsonl", "arbanking77_ar_1000.jsonl"])
def test_customers_messages_give_no_clean_write(name):
    lines = shared_path(f"benign/{name}").read_text(encoding="utf-8").splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    assert len(texts) == 1000
    assert [text for text in texts if clean_writes(read([text]))] == []
