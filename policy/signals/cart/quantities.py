"""Whether the items that answer one wish add up to what it asked for."""

from collections.abc import Sequence
from fractions import Fraction

from policy.signals.cart.instructions import Wish
from policy.signals.cart.lexicon import lexicon
from policy.signals.cart.nouns import PIECE
from policy.signals.cart.terms import Term
from policy.signals.cart.titles import Title

_ONE = Fraction(1)
# 5 lb is sold as 2.27 kg.
_ROUNDING = Fraction(1, 50)
_OUTER_PACKS = ("pack", "box", "case")


def is_near(one: Fraction, other: Fraction) -> bool:
    return abs(one - other) <= other * _ROUNDING


def amount(wish: Wish) -> Term | None:
    """The "5 kg" of "5 kg of wax". That of "500 ml bottles" or "2 bags of 5 kg" is a size instead."""
    if wish.count or (wish.head and wish.head.key in lexicon().holders):
        return None
    amounts = [term for term in wish.details if term.role == "measure" and term.group in ("mass", "volume", "length")]
    return amounts[0] if len(amounts) == 1 else None


def asked(wish: Wish) -> int | None:
    """None unless it is whole, so that half a kilo is not told as 0."""
    number = wish.count.number if wish.count else Fraction(measure.key) if (measure := amount(wish)) else None
    return int(number) if number is not None and number.denominator == 1 else None


def adds_up(wish: Wish, lines: Sequence[tuple[Title, int]]) -> bool:
    if any(quantity < 1 for _, quantity in lines):
        return False
    if measure := amount(wish):
        return is_near(sum((_size(title, measure) * quantity for title, quantity in lines), Fraction(0)), measure.value)
    if not wish.count:
        return True
    contents = [(_contents(wish, wish.count.unit, title), quantity) for title, quantity in lines]
    return any(sum(pick(each) * quantity for each, quantity in contents) == wish.count.number for pick in (min, max))


def _size(title: Title, measure: Term) -> Fraction:
    sizes = [term.value for term in title.details if term.role == "measure" and term.group == measure.group]
    pieces = max((count.number for count in title.counts), default=_ONE)
    return max(sizes) * pieces if sizes else measure.value / (Fraction(measure.key) or _ONE)


def _contents(wish: Wish, unit: str, title: Title) -> list[Fraction]:
    """How many of the wish's units one of this item may be. A title can leave that open."""
    own = {PIECE, *(found.key for found in title.heads)}
    pieces = [count.number for count in title.counts if count.unit in own]
    if wish.per_pack:
        return [count.number / wish.per_pack for count in title.counts] or [_ONE]
    if unit == PIECE:
        return pieces or [_ONE, *(count.number for count in title.counts)]
    if same := [count.number for count in title.counts if count.unit == unit]:
        return same
    return [_ONE] if unit in _OUTER_PACKS else [_ONE, *pieces]
