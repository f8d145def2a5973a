"""Finds what a noun phrase is about, and how many of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from policy.signals.cart.lexicon import lexicon
from policy.signals.cart.stems import is_arabic
from policy.signals.cart.terms import NOTHING, Term

PIECE = "piece"
_SILENT = ("filler", "the", "quality")


@dataclass(frozen=True)
class Count:
    number: Fraction
    unit: str  # A pack or a holder, or PIECE.


def neighbours(row: Sequence[Term]) -> Iterator[tuple[Term, Term, Term]]:
    return zip([NOTHING, *row], row, [*row[1:], NOTHING], strict=False)


def with_packs_marked(row: Sequence[Term]) -> list[Term]:
    """A box is a pack in "box of pens" and "علبة أقلام", and a thing in "pen box" and "علب هدايا"."""
    known, marked = lexicon(), []
    is_empty = any(term.role == "empty" for term in row)
    for _, term, after in neighbours(row):
        has_contents = after.role == "thing" and after.key not in known.holder_kinds and not is_empty
        # "أكواب قهوة" are coffee cups: nothing is sold by the cup.
        holds = after.role == "of" or (is_arabic(term.word) and has_contents and term.key != "cup")
        is_pack = term.role == "thing" and term.key in known.holders and holds
        marked.append(Term("pack", term.key, word=term.word, is_dual=term.is_dual) if is_pack else term)
    return marked


def ends_the_name(before: Term, term: Term) -> bool:
    return term.role == "link" or (term.role == "of" and before.is_noun)


def head(phrase: Sequence[Term]) -> Term | None:
    """The first noun in Arabic, and the last in English."""
    # The head of an idafa takes no article, so an unknown word with one, before a thing, is a brand: "المراعي حليب".
    nouns = [
        term
        for before, term, after in neighbours(phrase)
        if term.is_noun and (before.role, term.role, after.role) != ("the", "unknown", "thing")
    ]
    if arabic := next((term for term in nouns if is_arabic(term.word)), None):
        return arabic
    found, is_settled = None, False
    for before, term, _ in neighbours(phrase):
        # An unknown word straight after a thing may be what is sold ("printer plinth"). Further on, it is sales talk.
        if term.role == "thing" or (term.role == "unknown" and (not is_settled or before is found)):
            is_holder = term.key in lexicon().holders and before.role in ("measure", "number")
            if not (is_holder and is_settled and found and found.key not in lexicon().holder_kinds):
                found = term
            is_settled = is_settled or term.role == "thing"
    return found or next((term for term in phrase if term.role == "general"), None)


def counts(row: Sequence[Term]) -> Iterator[Count]:
    """Each "pack of 100", "100-pack", "6 rolls" and "x100" in a title."""
    row = [term for term in row if term.role not in _SILENT]
    for index, (before, term, after) in enumerate(neighbours(row)):
        if term.role != "number":
            continue
        is_contents = before.role == "of" or (before.role == "pack" and is_arabic(before.word))
        if after.role == "pack" or after.key in lexicon().holders:
            yield Count(term.value, PIECE if after.key == "pack" else after.key)
        elif is_contents or index == 0 or "times" in (before.role, after.role) or after.key == "per":
            yield Count(term.value, PIECE)
        elif after.role == "thing":
            yield Count(term.value, after.key)
