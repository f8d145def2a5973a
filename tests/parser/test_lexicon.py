"""A language or a verb is data: these tests add one of each without touching the grammar."""

import copy
import tomllib

import pytest

from agent.parser import Refusal, read, tagger, tools
from agent.parser.lexicon import lexicon
from agent.parser.tools import Slot, Tool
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


def test_a_verb_is_a_word_and_a_declaration(words, monkeypatch):
    words.add_language({"language": "en", "roles": {"verb": {"suspend": "suspend"}, "noun": {"plan": "subscription"}}})
    form = frozenset({"verb:suspend", "plan"})
    suspend = Tool("suspend_subscription", writes=True, forms=(form,), takes=frozenset({Slot.ID}), needs=(Slot.ID,))
    monkeypatch.setattr(tools, "tools", lambda: (suspend,))
    command = only("please suspend the subscription", A)
    assert (command.tool, command.paypal_id, command.doubts) == ("suspend_subscription", A, frozenset())
    assert read([f"don't suspend subscription {A}"]).refusal is Refusal.NEGATED


def test_a_word_cannot_have_two_values(words):
    with pytest.raises(ValueError, match="two values"):
        words.add_language({"roles": {"number": {"7": "six"}}})
