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
_PLURAL = "(?:s|ات)?"
_END = r"(?![^\W\d_])"
_AMOUNTS = re.compile(r"\b(?:\d+|usd|eur|gbp|sar|aed|dollars?|دولارا?|ريالا?|درهما?|جنيها?)\b|[^\w\s]")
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
    if lists["names"].search(rest) or (lists["brands"].search(rest) and lists["with_brand"].search(rest)):
        return True
    bare = " ".join(_AMOUNTS.sub(" ", reading).split())
    is_only_brands = bool(bare) and not lists["brands"].sub("", bare).strip()
    return is_only_brands or ("first_words" in lists and bool(lists["first_words"].match(bare)))


@cache
def _lists(kind: str) -> dict[str, re.Pattern[str]]:
    # A brand has no plural: canvas is not Canva, nor slacks Slack.
    return {
        name: _any_of(entries(text), ending="" if name == "brands" else _PLURAL)
        for name, text in load("risky")[kind].items()
    }


def _any_of(phrases: list[str], *, ending: str) -> re.Pattern[str]:
    return re.compile(_START + "(?:" + "|".join(_pattern(fold(phrase)) for phrase in phrases) + ")" + ending + _END)


def _pattern(phrase: str) -> str:
    if len(phrase) < _SHORTEST_DISGUISED:
        return r"[\W_]?".join(map(re.escape, phrase))
    return _GAP.join(map(_word, phrase.split()))


def _word(word: str) -> str:
    article = "" if word.isascii() else "(?:ال)?"
    return article + _GAP.join(f"[{re.escape(_LOOKALIKES.get(letter, letter))}]{{1,2}}" for letter in word)
