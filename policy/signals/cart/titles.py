"""Reads a seller's title: what is sold, and how much of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from policy.signals.cart.nouns import Count, counts, ends_the_name, head, neighbours, with_packs_marked
from policy.signals.cart.terms import Term, terms


@dataclass(frozen=True)
class Title:
    heads: tuple[Term, ...]  # More than one in a bundle.
    modifiers: frozenset[str]  # The known things that say which kind it is: "coffee" in "coffee filters".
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
    things = {term.key for _, phrase in named for term in phrase if term.role == "thing"}
    return Title(
        heads=heads,
        modifiers=frozenset(things - {found.key for found in heads}),
        keys=frozenset(term.key for term in row),
        details=frozenset(term for term in row if term.role in ("variant", "code", "measure")),
        counts=tuple(counts(row)),
    )


def _names(row: list[Term]) -> Iterator[list[Term]]:
    """The first stretch of the title that has a noun, cut at each "and"."""
    phrase: list[Term] = []
    has_noun = is_aside = False
    for before, term, _ in neighbours(row):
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
