"""What each known word or phrase means, in either language."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache

from merchants.text import fold
from policy.signals.cart.data import entries, load
from policy.signals.cart.stems import is_arabic, singular

TOKEN = re.compile(
    r"\d{1,3}(?:,\d{3}){1,3}(?!\d)|\d{1,9}\.\d{1,4}|[ء-ي]+|[^\W_ء-ي]+(?:['’][a-z]+)?|(?<=\s)[-–—/](?=\s)"
    r"|[,،;؛:.!?؟()\[\]|\n&+$€£%\"×]"
)


@dataclass(frozen=True)
class Meaning:
    """`role` is a list's name in grammar.toml, or thing, general, variant, number, unit, code or unknown."""

    role: str
    key: str
    group: str = ""
    value: Fraction = Fraction(0)


@dataclass
class Lexicon:
    phrases: dict[tuple[str, ...], Meaning] = field(default_factory=dict)
    words: set[str] = field(default_factory=set)
    sections: dict[str, set[str]] = field(default_factory=dict)
    broader: dict[str, str] = field(default_factory=dict)
    holders: frozenset[str] = frozenset()
    holder_kinds: frozenset[str] = frozenset()

    def add(self, names: str, role: str, *, group: str = "", value: Fraction = Fraction(0)) -> str:
        """Synonyms, which share the first as their key. A phrase keeps the first meaning that it is given."""
        spellings = entries(names)
        for name in spellings:
            words = tuple(map(_stem, TOKEN.findall(fold(name))))
            self.words.update(words)
            self.phrases.setdefault(words, Meaning(role, spellings[0], group, value))
        return spellings[0]


@cache
def lexicon() -> Lexicon:
    grammar = load("grammar")
    known = Lexicon(holders=frozenset(entries(grammar["holders"])), holder_kinds=frozenset(entries(grammar["kinds"])))
    for group, lines in grammar["variants"].items():
        for line in lines.split(";"):
            known.add(line, "variant", group=group)
    for section, lists in load("things").items():
        known.sections[section] = {known.add(line, "thing") for line in lists["things"].strip().splitlines()}
        known.sections[section].update(entries(lists.get("also", "")))
        known.broader.update(lists.get("broader", {}))
        if "general" in lists:
            known.add(lists["general"], "general", group=section)
    for value, names in grammar["numbers"].items():
        known.add(names, "number", value=Fraction(value))
    for dimension, units in grammar["units"].items():
        for value, names in units.items():
            known.add(names, "unit", group=dimension, value=Fraction(value))
    for line in grammar["packs"].split(";"):
        known.add(line, "pack")
    for role, names in grammar["roles"].items():
        for name in entries(names):
            known.add(name, role)
    return known


def _stem(word: str) -> str:
    if is_arabic(word):
        return word.removeprefix("ال") if len(word) > len("الان") else word
    return singular(word)
