"""Which clues in a customer's message are worth following. Most of its words are noise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum

from paypal_gateway.search import names, terms
from paypal_gateway.search.clues import Clue, Kind
from paypal_gateway.search.lexicon import WordList, without_prefixes

_FILLERS, _EVERYDAY = WordList("fillers"), WordList("everyday")
_BEFORE_A_NAME, _BEFORE_A_NUMBER = WordList("before_a_name"), WordList("before_a_number")
_SHORTEST_UNMARKED_NUMBER = 4


class Worth(IntEnum):
    SUPPORTING = 1  # It ranks payments that another clue has found.
    SUGGESTIVE = 6
    IDENTIFYING = 24


def weigh(clues: Sequence[Clue]) -> Iterator[tuple[Clue, Worth]]:
    clues = [clue for clue in clues if clue.text not in names.ARTICLES]
    for index, clue in enumerate(clues):
        before = clues[index - 1].text if index else ""
        match clue.kind:
            case Kind.IDENTIFIER:
                # Part of a stranger's phone number must not pass for an order's.
                pieces = [piece for piece in clue.otherwise if len(piece.text) >= terms.PHONE_DIGITS]
                is_plain = clue.text[0] == "#" or len(clue.text) >= _SHORTEST_UNMARKED_NUMBER
                yield replace(clue, otherwise=pieces), Worth.IDENTIFYING if is_plain else Worth.SUPPORTING
            case Kind.NUMBER:
                yield from _number(clue, is_marked=before in _BEFORE_A_NUMBER)
            case Kind.AMOUNT | Kind.DAY:
                yield clue, Worth.SUPPORTING
            case Kind.WORD if before in _BEFORE_A_NAME or index == len(clues) - 1:
                if len(clue.text) > 2 and not _is_common(clue.text):
                    yield Clue(clue.text, Kind.WORD, terms.name_probes(clue.text)), Worth.SUGGESTIVE
        if before.isalpha() and clue.text.isalpha():
            yield _full_name(before, clue.text), Worth.IDENTIFYING


def _number(clue: Clue, *, is_marked: bool) -> Iterator[tuple[Clue, Worth]]:
    yield clue, Worth.SUPPORTING
    if is_marked or len(clue.text) >= _SHORTEST_UNMARKED_NUMBER:
        is_certain = is_marked or len(clue.text) >= terms.PHONE_DIGITS
        order = Clue(clue.text, Kind.IDENTIFIER, [terms.order_probe(clue.text)])
        yield order, Worth.IDENTIFYING if is_certain else Worth.SUGGESTIVE


def _full_name(first: str, second: str) -> Clue:
    """Common words must be the name letter for letter: by sound, too many pairs of them would be somebody."""
    firsts = [first] if names.is_listed(first) else [first, *without_prefixes(first)]
    by_sound = all(names.is_listed(word) or not _is_common(word) for word in (first, second))
    probes = [probe for word in firsts for probe in terms.name_probes(word, second, by_sound=by_sound)]
    return Clue(f"{first} {second}", Kind.WORD, probes)


def _is_common(word: str) -> bool:
    return word in _FILLERS or word in _EVERYDAY
