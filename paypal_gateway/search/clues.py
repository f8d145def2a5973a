"""Reading typed text as clues: each a word or a few, with everything that it could stand for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum, auto
from string import digits

from merchants.money import EXPONENTS
from merchants.text import fold
from paypal_gateway.search import names, terms
from paypal_gateway.search.days import Period, read_days
from paypal_gateway.search.lexicon import ATTACHED, WORDS, any_of, entries, without_prefixes
from paypal_gateway.search.terms import Probe


class Kind(Enum):
    IDENTIFIER = auto()  # An address, a phone, an id, or an order number that is marked as one.
    NUMBER = auto()
    AMOUNT = auto()
    DAY = auto()
    WORD = auto()


@dataclass(frozen=True)
class Clue:
    text: str
    kind: Kind
    probes: Sequence[Probe] = ()
    periods: Sequence[Period] = ()
    otherwise: Sequence["Clue"] = ()  # Another reading, for when no payment fits this one.


_CURRENCIES = {code.lower(): [code] for code in EXPONENTS} | {
    word: codes.split() for codes, line in WORDS["currencies"].items() for word in entries(line)
}
_CURRENCY = any_of(_CURRENCIES)
_FIGURE = r"(?:(?P<grouped>\d{1,3}(?:,\d{3}){1,4}(?:\.\d{1,2})?)|(?P<plain>\d{1,13}(?:[.,]\d{1,2})?))(?![.,]?\d)"
_AMOUNTS = [
    re.compile(rf"(?P<currency>{_CURRENCY}) ?{_FIGURE}(?: ?{_CURRENCY}(?! ?\w*?\d)(?!\w))?"),
    re.compile(rf"{_FIGURE} ?{ATTACHED}(?P<currency>{_CURRENCY})(?!\w)"),
    re.compile(rf"(?=\d+[.,]\d){_FIGURE}(?P<currency>)"),
]
_START = re.compile(r"[\w#+($€£¥₪]")
_ADDRESS = re.compile(r"[\w.+%'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_PHONE = re.compile(r"\+? ?\(?\d(?:[ ().-]{0,2}\d){6,16}(?![\w@]|[.,/-]\d)")
_REFERENCE = re.compile(r"(?:# ?)?(?=[\w#./-]{0,64}\d)[^\W_]+(?:[-_#/][^\W_]+|\.[^\W\d_]\w*)*")
_WORD = re.compile(r"(?P<word>[^\W\d_]+)(?:['’]s\b)?")
_SCRIPT_CHANGES = re.compile(r"(?<=[ء-ي])(?=[0-9a-z])|(?<=[0-9a-z])(?=[ء-ي])")
_SEPARATORS = str.maketrans("٫٬–—‐‑", ".,----")


def read_clues(text: str, *, today: date) -> Iterator[Clue]:
    folded = _SCRIPT_CHANGES.sub(" ", fold(text).translate(_SEPARATORS))
    # Addresses are set apart first, since one may hold a name or a day.
    for between, address in zip(_ADDRESS.split(folded), [*_ADDRESS.findall(folded), ""], strict=True):
        yield from _scan(names.join_compounds(between), today)
        if address := address.lstrip("'.-"):
            yield Clue(address, Kind.IDENTIFIER, [terms.address_probe(address)])


def _scan(text: str, today: date) -> Iterator[Clue]:
    position = 0
    while start := _START.search(text, position):
        clue, position = _read_at(text, start.start(), today)
        if clue:
            yield clue


def _read_at(text: str, position: int, today: date) -> tuple[Clue | None, int]:
    periods, end = read_days(text, position, today=today)
    if periods:
        typed = text[position:end]
        # June and جمعة are names too.
        return Clue(typed, Kind.DAY, terms.name_probes(typed) if typed.isalpha() else (), periods), end
    for pattern in _AMOUNTS:
        if match := pattern.match(text, position):
            return _amount(match), match.end()
    if match := _PHONE.match(text, position):
        return _phone(match[0]), match.end()
    if (match := _REFERENCE.match(text, position)) and not match[0].isalpha():
        return _reference(match[0]), match.end()
    if match := _WORD.match(text, position):
        return _word(match["word"]), match.end()
    return None, position + 1


def _amount(match: re.Match[str]) -> Clue:
    figure = match["grouped"].replace(",", "") if match["grouped"] else match["plain"].replace(",", ".")
    probe = terms.amount_probe(Decimal(figure), currencies=_CURRENCIES.get(match["currency"]))
    return Clue(match[0], Kind.AMOUNT, [probe])


def _phone(typed: str) -> Clue:
    """Or several numbers in a row, or one long order number."""
    pieces = [_reference(piece) for piece in re.findall(r"\d[\d-]*", typed)]
    return Clue(typed, Kind.IDENTIFIER, terms.phone_probes(typed), otherwise=pieces)


def _reference(typed: str) -> Clue:
    text = typed.lstrip("# ")
    probes = [terms.reference_probe(text)]
    if (prefix := text.rstrip(digits)) != text:
        probes.append(terms.order_probe(text.removeprefix(prefix), prefix=prefix))
    if not typed.isdecimal():
        return Clue(typed, Kind.IDENTIFIER, probes)
    return Clue(typed, Kind.NUMBER, [*probes, *terms.phone_probes(typed), terms.amount_probe(Decimal(typed))])


def _word(word: str) -> Clue:
    stems = [] if names.is_listed(word) else without_prefixes(word)
    if word.endswith("s") and names.is_listed(word[:-1]):
        stems.append(word[:-1])  # A possessive typed without its apostrophe.
    stem_probes = [probe for stem in stems for probe in terms.name_probes(stem)]
    otherwise = [Clue(word, Kind.WORD, stem_probes)] if stems else []
    return Clue(word, Kind.WORD, [*terms.name_probes(word), terms.reference_probe(word)], otherwise=otherwise)
