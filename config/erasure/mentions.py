"""Whether a text names a customer."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

from merchants.text import fold

_WORD = re.compile(r"[^\W_]+")
_PHONE_DIGITS = 9  # Without the country's code, which people write in many ways.
_SHORTEST_PHONE = 7
_NO_LETTER_BEFORE = "(?<![a-z])"  # Arabic joins "for" and "and" to the front of a name.
_NO_LETTER_AFTER = r"(?![^\W\d_])"


class Mentions:
    def __init__(self, *, address: str, names: Iterable[str], phones: Iterable[str]) -> None:
        spelled = [words for name in names if (words := _WORD.findall(fold(name)))]
        self._words = {word for words in spelled for word in words}
        self._words |= set(_WORD.findall(fold(address.partition("@")[0])))
        patterns = [pattern for words in spelled for pattern in _name_patterns(words)]
        if address:
            patterns.append(rf"(?<![a-z0-9])(?<![a-z0-9][.+]){re.escape(fold(address))}(?![a-z0-9-]|\.[a-z0-9])")
        for phone in phones:
            digits = re.sub(r"\D", "", fold(phone)).lstrip("0")[-_PHONE_DIGITS:]
            if len(digits) >= _SHORTEST_PHONE:
                patterns.append(r"[ ()-]{0,2}".join(digits) + "(?![0-9a-z])")
        self._pattern = re.compile("|".join(patterns) or "(?!)")

    def are_in(self, value: Any) -> bool:
        """In a text, or at any depth of a document."""
        return any(self._pattern.search(_folded(text)) for text in texts_in(value))

    def make_up(self, text: str) -> bool:
        """Whether it is nothing but parts of their name, as a search for them is."""
        words = set(_WORD.findall(_folded(text)))
        return bool(words) and words <= self._words


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item)


def _name_patterns(words: list[str]) -> Iterator[str]:
    first, last = words[0], words[-1]
    if len(words) > 1:
        for order in {tuple(words), (first, last), (last, first)}:
            yield _NO_LETTER_BEFORE + r"[\W_]{0,3}".join(order) + _NO_LETTER_AFTER
    # A buyer chooses their name, so one word could be anybody's word. Chinese and Japanese write a whole name as one.
    elif len(first) > 1 and unicodedata.east_asian_width(first[0]) == "W":
        yield first


def _folded(text: str) -> str:
    return " ".join(text.lower().split()) if text.isascii() else fold(text)
