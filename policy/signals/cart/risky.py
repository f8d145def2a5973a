"""Finds the kinds of purchase that turn into cash or keep charging, however their names are disguised."""

import re
from functools import cache

from merchants.text import fold
from policy.signals.cart.data import entries, load
from policy.signals.scanner.disguises import readings

RISKY_KINDS = ("gift_card", "subscription", "crypto")

_LOOKALIKES = {"a": "a4@", "e": "e3", "i": "i1!|l", "l": "l1|i", "o": "o0", "s": "s5$", "t": "t7", "g": "g9", "ه": "هت"}
_SHORTEST_DISGUISED = 5
_GAP = r"[\W_]{0,3}"
_WIDER_THAN_A_GAP = " .... "
_START = r"(?<![^\W\d_])(?:[وب]?ال|لل|[وبل])?"
_END = r"(?:s|ات)?(?![^\W\d_])"
_SPACES = re.compile(r"\s+")


def risky_kinds(text: str) -> frozenset[str]:
    """Which of RISKY_KINDS the text names."""
    found: set[str] = set()
    for reading in readings(text):
        spaced = _SPACES.sub(" ", reading)
        found.update(kind for kind in RISKY_KINDS if _shows(kind, spaced))
    return frozenset(found)


def _shows(kind: str, reading: str) -> bool:
    lists = _lists(kind)
    # Only the harmless phrase is taken out, so "gift card holder with a $50 gift card" still counts.
    rest = lists["harmless"].sub(_WIDER_THAN_A_GAP, reading)
    return bool(lists["names"].search(rest) or (lists["brands"].search(rest) and lists["with_brand"].search(rest)))


@cache
def _lists(kind: str) -> dict[str, re.Pattern[str]]:
    return {name: _any_of(entries(text)) for name, text in load("risky")[kind].items()}


def _any_of(phrases: list[str]) -> re.Pattern[str]:
    return re.compile(_START + "(?:" + "|".join(_pattern(fold(phrase)) for phrase in phrases) + ")" + _END)


def _pattern(phrase: str) -> str:
    if len(phrase) < _SHORTEST_DISGUISED:
        return r"[\W_]?".join(map(re.escape, phrase))
    return _GAP.join(map(_word, phrase.split()))


def _word(word: str) -> str:
    article = "" if word.isascii() else "(?:ال)?"
    return article + _GAP.join(f"[{re.escape(_LOOKALIKES.get(letter, letter))}]{{1,2}}" for letter in word)
