"""Search's word lists, folded as typed text is."""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files
from typing import Any

from merchants.text import fold

_FOLDER = files("paypal_gateway.search")
WORDS: dict[str, Any] = tomllib.loads((_FOLDER / "words.toml").read_text(encoding="utf-8"))
NAME_LINES = [line for line in (_FOLDER / "names.txt").read_text(encoding="utf-8").splitlines() if line[0] != "#"]

# Arabic attaches "and", "by", "for" and "the" to the next word.
_PREFIXES = ("و", "ب", "ل", "ف", "ال", "لل", "وب", "ول", "وال", "بال", "ولل")


def entries(text: str) -> list[str]:
    return [entry.replace("_", " ") for entry in fold(text).split()]


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for any of these, trying the longest first."""
    return "(?:{})".format("|".join(re.escape(phrase) for phrase in sorted(phrases, key=len, reverse=True)))


ATTACHED = any_of(_PREFIXES) + "?"


def without_prefixes(word: str) -> list[str]:
    return [word[len(prefix) :] for prefix in _PREFIXES if word.startswith(prefix) and len(word) > len(prefix) + 1]


class WordList:
    """Holds its words with or without attached prefixes."""

    def __init__(self, name: str) -> None:
        self._words = frozenset(entries(WORDS[name]))

    def __contains__(self, word: str) -> bool:
        return not self._words.isdisjoint([word, *without_prefixes(word)])
