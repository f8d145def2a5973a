"""A language or a tool is data: these tests add one of each without touching the grammar."""

import copy
import tomllib

import pytest

from agent.parser import Refusal, read, tagger, tools
from agent.parser.frames import requests
from agent.parser.lexicon import frame_lexicon, lexicon
from agent.parser.tools import declare
from tests.parser.helpers import A, only

FRENCH = """
language = "fr"
[roles]
from = "de, sur"
request = "s'il te|vous plaît"
because = "parce que, car"
negation = "ne, pas"
[roles.verb]
refund = "rembourse, remboursez"
"""
VOUCHERS = """
language = "en"
roles = { verb.mint = "mint", noun.voucher = "voucher", choice."colour=GOLD" = "gold" }
"""


@pytest.fixture
def words(monkeypatch):
    extended = copy.deepcopy(lexicon())
    monkeypatch.setattr(tagger, "lexicon", lambda: extended)
    return extended


def test_a_language_is_a_word_list(words):
    words.add_language(tomllib.loads(FRENCH))
    reading = read([f"Remboursez 12,50 € sur {A} s'il vous plaît, car le pot est cassé"])
    (command,) = reading.commands
    assert (reading.language, str(command.amount), command.currency) == ("fr", "12.50", "EUR")
    assert (command.reason, command.doubts) == ("le pot est cassé", frozenset())
    assert read([f"ne rembourse pas 12 € sur {A}"]).refusal is Refusal.NEGATED


def test_a_tool_is_words_and_a_declaration(monkeypatch):
    extended = copy.deepcopy(frame_lexicon())
    extended.add_language(tomllib.loads(VOUCHERS), overriding=True)
    monkeypatch.setattr(requests, "frame_lexicon", lambda: extended)
    entry = {"writes": True, "frames": ["mint voucher"], "takes": ["amount"], "addresses": ["holder"]}
    entry |= {"values": ["colour"], "needs": ["amount", "colour", "holder"]}
    monkeypatch.setattr(tools, "tools", lambda: (declare("mint_voucher", entry),))

    assert only("please mint a gold voucher of $5").missing == "holder"
    command = only("please mint a gold voucher of $5", "a@b.co")
    assert (command.tool, command.amount, command.doubts) == ("mint_voucher", 5, frozenset())
    assert command.values == {"colour": "GOLD", "holder": "a@b.co"}
    assert read(["don't mint a gold voucher of $5"]).refusal is Refusal.NEGATED


def test_a_word_cannot_have_two_values(words):
    with pytest.raises(ValueError, match="two values"):
        words.add_language({"roles": {"number": {"7": "six"}}})
