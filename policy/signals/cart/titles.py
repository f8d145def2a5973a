"""Reads a seller's title: what is sold, and how much of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from policy.signals.cart.lexicon import lexicon
from policy.signals.cart.nouns import Count, counts, ends_the_name, head, neighbours, with_packs_marked
from policy.signals.cart.stems import is_arabic
from policy.signals.cart.terms import Term, terms

_ABBREVIATION = 2


@dataclass(frozen=True)
class Title:
    heads: tuple[Term, ...]  # More than one in a bundle.
    modifiers: frozenset[Term]  # The words that say which kind it is: "coffee" in "coffee filters".
    keys: frozenset[str]
    details: frozenset[Term]
    counts: tuple[Count, ...]


def read_title(name: str) -> Title:
    row = with_packs_marked(terms(name))
    named = [(found, phrase) for phrase in _names(row) if (found := head(phrase))]
    known = [found for found, _ in named if found.role == "thing"]
    # In "Shipping and storage boxes" the first words only describe the last.
    heads = tuple(dict.fromkeys([*known, named[-1][0]] if named and not known else known))
    if named and known and named[-1][0].role == "unknown" and len(named[0][1]) == 1:
        heads = (*heads, named[-1][0])
    return Title(
        heads=heads,
        modifiers=frozenset(term for found, phrase in named for term in _modifiers(found, phrase)),
        keys=frozenset(key for term in row for key in _keys(term)),
        details=frozenset(term for term in row if term.role in ("variant", "code", "measure")),
        counts=tuple(counts(row)),
    )


def _modifiers(found: Term, phrase: list[Term]) -> Iterator[Term]:
    """Known things anywhere in the name, and the word next to the head. An unknown first word is taken for a brand."""
    for before, term, after in neighbours(phrase):
        is_beside = (before if is_arabic(found.word) else after) is found and term is not phrase[0]
        names_a_kind = term.role == "unknown" or term.group == "source"
        if term.key != found.key and (term.role == "thing" or (is_beside and names_a_kind)):
            yield term


def _keys(term: Term) -> list[str]:
    """Kraft paper is a thing of its own, and still mentions paper."""
    alone = lexicon().phrases.get((term.word,))
    return [term.key, alone.key] if alone else [term.key]


def _names(row: list[Term]) -> Iterator[list[Term]]:
    """The first stretch of the title that has a noun, cut at each "and"."""
    phrase: list[Term] = []
    has_noun = is_aside = False
    for before, term, _ in neighbours(row):
        if (term.key == "." and len(before.word) <= _ABBREVIATION) or (term.key == "to" and not has_noun):
            continue  # "Dr. Brown's", "USB to HDMI"
        if term.role in ("pause", "not") or ends_the_name(before, term):
            if has_noun:
                break
            is_aside = term.role != "pause"
        elif term.role in ("and", "or"):
            yield phrase
            phrase = []
        elif not is_aside:
            phrase.append(term)
            has_noun = has_noun or term.is_noun
    yield phrase
