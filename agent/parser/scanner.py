"""Cuts text into tokens by shape alone, each remembering where it was typed."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from agent.parser.tokens import Role, Token, at
from merchants.text import ascii_digits, fold_character

_ID_LENGTH = 17
_NEAR_ID_LENGTHS = range(12, 25)
_KINDS_OF_ID = {"PP": "dispute", "INV2": "invoice", "PROD": "product", "P": "plan", "I": "subscription"}
_APOSTROPHES = str.maketrans("", "", "'’")

# Every repeat is bounded or possessive, so that scanning is linear.
_SHAPES = re.compile(
    r"""
      (?P<bullet>    (?<![^\n])[ ]{0,8}(?:[1-9][.)]|[-*•])[ ](?=[^\W\d]|[$€£]) )
    | (?P<contact>   [a-z0-9][a-z0-9._%+-]{0,63}+@[a-z0-9-]{1,63}+(?:\.[a-z0-9-]{1,63}+){1,8}
                   | (?:\+|0)[0-9](?:[ -]?[0-9]){7,13}(?![a-z0-9]|[.,][0-9])
                   | \(?[0-9]{3}(?:\)[ ]?|-)[0-9]{3}-[0-9]{4}(?![a-z0-9]) )
    | (?P<prefixed>  (?:pp-[a-z]|inv2)(?>(?:-[a-z0-9]{1,24}+){1,5}) | prod-[a-z0-9]{4,45}+ | [pi]-[a-z0-9]{10,32}+ )
    | (?P<day>       [0-9]{1,4}(?:/[0-9]{1,2}/|-[0-9]{1,2}-)[0-9]{1,4}(?![a-z0-9]) )
    | (?P<condition> [0-9]{1,2}:[0-9]{2}(?![a-z0-9]) )
    | (?P<reference> \#[ ]?(?![a-z0-9]{12})[a-z-]{0,8}+[0-9][a-z0-9-]{0,24}+
                   | (?!usd|refund)[a-z]{1,8}+(?:-[a-z]{1,4}(?=-))?(?:-[0-9]{2,12}+){1,4}(?![a-z0-9.]\w) )
    | (?P<malformed> [0-9]{1,6}(?:\.[0-9]{1,6})?(?:e[+-]?|[_^])[0-9][0-9_]{0,3}(?![a-z0-9]) | 0x[0-9a-f]{1,8}\b )
    | (?P<mixed>     [0-9]{0,24}+[a-z]++[0-9][a-z0-9]*+(?![.,][0-9]{1,3}\b) | [0-9]{1,24}+[a-z][a-z0-9]*+
                   | [a-z][a-z0-9]{15,23}+(?<=[0-9]) )
    | (?P<numeral>   (?:(?<![\w.,٫])[.٫])?[0-9]++(?>(?:[.,٫٬،'’/-](?![a-z0-9]{12})[0-9]++)*) )
    | (?P<minus>     [-−–](?=[0-9$€£¥]|\.[0-9]|(?:usd|eur|gbp)[ ]?[0-9]) | − )
    | (?P<word>      [a-z]{1,3}+[$¥] | [a-z]++(?:['’](?!s\b)[a-z]++(?![0-9]))? | [^\W0-9a-z_]++ )
    | (?P<possessive>['’](?<=\w.)s\b )
    | (?P<hyphen>    -(?<=[^\W\d]-)(?=[^\W\d]) )
    | (?P<symbol>    [^ ] )
    """,
    re.VERBOSE,
)
_SHAPES_WITH_A_ROLE = {"contact", "day", "condition", "reference", "malformed", "numeral", "minus", "possessive"}


def cut(message: str, word: Token, start: int, end: int) -> Token:
    """The part of a word that holds these of its folded characters."""
    _, offsets = _fold(message[word.start : word.end])
    if len(offsets) != len(word.text) + 1:  # It had an apostrophe, or is part of a ligature.
        return Token(word.start, word.end, word.text[start:end])
    return Token(word.start + offsets[start], word.start + offsets[end], word.text[start:end])


def _fold(text: str) -> tuple[str, list[int]]:
    """The folded text, and where each of its characters, and its end, is in the original."""
    folded = [fold_character(character) for character in text]
    offsets = [index for index, characters in enumerate(folded) for _ in characters]
    return "".join(folded), [*offsets, len(text)]


def scan(message: str) -> Iterator[Token]:
    folded, offsets = _fold(message)
    for match in _SHAPES.finditer(folded):
        shape, text = match.lastgroup or "", match[0]
        if shape in {"bullet", "hyphen"}:
            continue
        start, end = offsets[match.start()], max(offsets[match.end()], offsets[match.end() - 1] + 1)
        typed = message[start:end]
        roles: dict[Role, str] = {}
        if shape == "prefixed" or (shape != "contact" and _is_id(text, typed)):
            roles = {Role.ID: text.upper()}
        elif any(unicodedata.category(character) == "No" for character in text):
            roles = {Role.MALFORMED: ""}
        elif shape in _SHAPES_WITH_A_ROLE:
            roles = {Role(shape): ""}
        if shape in {"word", "possessive"}:
            text = text.translate(_APOSTROPHES)
        yield Token(start, end, text, roles, capitalised=typed[:1].isupper() and not typed.isupper())


def address_at(message: str, tokens: Sequence[Token], index: int) -> str | None:
    """The address as typed, less invisible marks. None when it may be only a part of what was typed."""
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    is_cut = (before.end == token.start and before.is_free) or (after.start == token.end and after.is_free)
    is_cut |= "@" in (message[token.start - 1 : token.start], message[token.end : token.end + 1])
    typed = "".join(character for character in message[token.start : token.end] if fold_character(character))
    return None if is_cut else ascii_digits(typed)


def kind_of(token: Token) -> str | None:
    """The noun that an id's prefix stands for."""
    return _KINDS_OF_ID.get(token.roles.get(Role.ID, "").partition("-")[0])


def _is_id(text: str, typed: str) -> bool:
    if not (len(text) in _NEAR_ID_LENGTHS and text.isascii() and text.isalnum()):
        return False
    if text.isdigit():
        return len(text) >= _ID_LENGTH - 1  # Anything shorter may be a phone number.
    return not text.isalpha() or (len(text) == _ID_LENGTH and typed.isupper())
