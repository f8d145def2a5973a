"""The value of a number, in digits or in words. One that can be read in two ways has none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from agent.parser.tokens import Role, Token, at

_MOST_WORDS = 16
_LONGEST_NUMERAL = 24
_MARKS = str.maketrans("،’", ",'")
# The shape decides, never the language. A point before three digits is left out: "1.250" is 1.25 or 1250.
_SHAPES = tuple(
    map(
        re.compile,
        (
            r"(?P<whole>0|[1-9][0-9]*)?(?:[.٫](?P<fraction>[0-9]{1,2}))?",
            r"(?P<whole>[1-9][0-9]{0,2}(?:[,٬'][0-9]{3})+)(?:[.٫](?P<fraction>[0-9]{1,2}))?",
            r"(?P<whole>0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:\.[0-9]{3})+),(?P<fraction>[0-9]{2})",
        ),
    )
)


@dataclass(frozen=True)
class Number:
    value: Decimal | None
    end: int  # the index of the token after it
    in_words: bool


def numeral_value(text: str) -> Decimal | None:
    if len(text) > _LONGEST_NUMERAL:
        return None
    for shape in _SHAPES:
        if match := shape.fullmatch(text.translate(_MARKS)):
            whole = re.sub(r"\D", "", match["whole"] or "0")
            return Decimal(f"{whole}.{match['fraction']}" if match["fraction"] else whole)
    return None


def read_number(tokens: Sequence[Token], start: int) -> Number | None:
    """The number that starts here: "120", "1.2k", "a hundred and five", "خمسة وتلاتين", "٣ آلاف و٥٠٠"."""
    if not at(tokens, start).has(Role.NUMERAL, Role.NUMBER, Role.SCALE):
        return None
    thousands, group, clear = Decimal(0), Decimal(0), True
    index = start
    for _ in range(_MOST_WORDS):
        joined = index > start and at(tokens, index).has(Role.AND)
        token = at(tokens, index + joined)
        if index > start and not _continues(tokens[index - 1], token, after_thousands=bool(thousands and not group)):
            break
        if token.has(Role.SCALE):
            scale = int(token.roles[Role.SCALE])
            clear &= group < scale and not (joined and group) and not (thousands and thousands <= scale)
            group = (group or 1) * Decimal(scale)
        elif (value := _value(token)) is None:
            clear = False
        else:
            clear &= _has_room(group, value, joined=joined)
            group += value
        if group >= 1000 and not token.has(Role.NUMERAL):
            thousands, group = thousands + group, Decimal(0)
        index += joined + 1
    in_words = index > start + 1 or not tokens[start].has(Role.NUMERAL)
    return Number(thousands + group if clear else None, index, in_words)


def _value(token: Token) -> Decimal | None:
    return Decimal(token.roles[Role.NUMBER]) if token.has(Role.NUMBER) else numeral_value(token.text)


def _continues(last: Token, token: Token, *, after_thousands: bool) -> bool:
    if token.has(Role.NUMERAL):
        return after_thousands
    return token.has(Role.SCALE) or (token.has(Role.NUMBER) and not last.has(Role.NUMERAL, Role.CURRENCY))


def _has_room(group: Decimal, value: Decimal, *, joined: bool) -> bool:
    """Whether the value's places are still empty. They are not in "twelve fifty", which is 12.50 or 1250."""
    if value >= 100 or not group:
        return not group
    if group >= 1000:
        return False
    taken = group % 100
    if value < 10:
        return taken % 10 == 0 and taken != 10
    return not taken or (joined and taken < 10 and value % 10 == 0)
