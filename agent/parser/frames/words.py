"""What words can be in a frame: a boundary, part of a name, or a code."""

import re
from collections.abc import Iterator, Sequence

from agent.parser.amounts import group_numbers
from agent.parser.lexicon import Entry, frame_lexicon
from agent.parser.scanner import kind_of
from agent.parser.tokens import LATENT, LINKS, UNITS, Role, Token, any_has, as_typed, at, merge, skip

# How far a boundary parts its sides.
DASH, COMMA, STOP, AND = 1, 2, 3, 4
CODED = frozenset({"invoice_ref", "tracking_number", "merchant_category_code"})
NOT_NOW = (Role.NEGATION, Role.NO, Role.RETRACTION, Role.CONDITION, Role.QUESTION, Role.PAST, Role.REPORT, Role.WISH)

_BRACKETS = {"(", ")"}
_CAPTURE_ID_LENGTH = 17
_MOST_PARTS_OF_A_CODE = 12
_CODE = re.compile(r"#?\w[\w/.-]*")
_IN_A_NAME = LATENT | {Role.CAUSE, Role.DEED, Role.NARRATIVE}
_NEVER_IN_A_NAME = (
    *NOT_NOW,
    *LINKS,
    *UNITS,
    *(Role.ARTICLE, Role.AMOUNT, Role.ID, Role.CONTACT, Role.DAY, Role.CALENDAR, Role.OR, Role.CORRECTION),
    *(Role.ARITHMETIC, Role.EACH, Role.POLITE, Role.REQUEST, Role.CUE, Role.CODE, Role.ORDINAL, Role.PRONOUN),
)


def gap(token: Token) -> int:
    if token.has(Role.AND, Role.THEN):
        return AND
    if token.has(Role.QUOTED, Role.QUESTION_MARK, Role.BECAUSE):
        return STOP
    if token.has(Role.BREAK):
        return int(token.roles[Role.BREAK] or STOP)
    return DASH if token.has(Role.COLON) else 0


def clauses(tokens: Sequence[Token]) -> Iterator[range]:
    start = 0
    for index in range(len(tokens) + 1):
        if index == len(tokens) or (gap(tokens[index]) and tokens[index].text not in _BRACKETS):
            if index > start:
                yield range(start, index)
            start = index + 1


def can_name(token: Token) -> bool:
    if token.has(Role.VERBATIM):
        return True
    if not token.text or gap(token) or token.has(*_NEVER_IN_A_NAME):
        return False
    is_listed_as_goods = token.has(Role.CAUSE) and not token.has(Role.NOUN, Role.HEDGE)
    return token.roles.keys() <= _IN_A_NAME or is_listed_as_goods or (token.capitalised and not token.has(Role.NOUN))


def is_in_a_name(tokens: Sequence[Token], index: int, *, is_first: bool) -> bool:
    word, after = at(tokens, index), at(tokens, index + 1)
    if can_name(word):
        return True
    if word.has(*NOT_NOW, Role.PRONOUN):
        return False
    is_last = not after.text or gap(after) or after.has(Role.AMOUNT, Role.FOR)
    if is_last and not is_first and Role.NAME in frame_lexicon().phrases.get((word.text,), Entry()).roles:
        return True  # "محمد علي"
    # "Mr Lee", "Sam's brother", "the phone company"
    is_an_attribute = word.has(Role.FILLER) and (not is_first or at(tokens, index - 1).has(Role.ARTICLE))
    joins = word.has(Role.PARTY if is_first else Role.POSSESSIVE) or (is_an_attribute and not word.has(Role.NOUN))
    return joins and can_name(after)


def grouped(message: str, words: Sequence[Token]) -> list[Token]:
    """Codes are set apart first, so that no part of "invoice A-7/2" is taken for money."""
    tokens: list[Token] = []
    index = 0
    while index < len(words):
        word = words[index]
        tokens.append(word)
        index += 1
        if not CODED.isdisjoint(word.meanings(Role.CUE)):
            start = skip(words, index, [Role.NUMBER_SIGN, Role.COLON, Role.AUXILIARY])
            if (end := end_of_code(message, words, start)) > start:
                tokens.append(merge(words[start:end], Role.CODE))
                index = end
    return group_numbers(message, tokens)


def end_of_code(message: str, words: Sequence[Token], start: int) -> int:
    """A code has a digit and no space."""
    end = start + 1
    while end < min(len(words), start + _MOST_PARTS_OF_A_CODE) and words[end].start == words[end - 1].end:
        if gap(words[end]) and (gap(words[end]) == COMMA or words[end].text.isspace()):
            break
        end += 1
    while end > start and (end > len(words) or gap(words[end - 1])):
        end -= 1
    parts, after = words[start:end], at(words, end)
    text = "".join(part.text for part in parts)
    is_money = any_has(parts, *UNITS) and not any_has(parts, Role.MINUS)
    is_money |= after.has(*UNITS) and at(words, end + 1).start != after.end and text.replace(".", "").isdigit()
    is_money |= after.has(*UNITS) and not at(words, end + 1).has(Role.NUMERAL)
    is_money |= gap(after) == COMMA and at(words, end + 1).start == after.end and at(words, end + 1).has(Role.NUMERAL)
    is_an_id = any(kind_of(part) or is_capture_id(part) for part in parts)
    is_a_code = _CODE.fullmatch(text) and any(map(str.isdigit, text)) and "\n" not in as_typed(message, parts)
    return end if is_a_code and not (is_money or is_an_id) else start


def is_capture_id(token: Token) -> bool:
    return token.has(Role.ID) and len(token.text) == _CAPTURE_ID_LENGTH and not kind_of(token)
