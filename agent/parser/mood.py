"""Whether words instruct. A command's own words must all be known; free text must show that it is a reason."""

from collections.abc import Sequence

from agent.parser.reading import Refusal
from agent.parser.tokens import COURTESY, GLUE, TERMS, Role, Token, any_has, at, find, skip, trim

_NOT_NOW_OR_NOT_MINE = (Role.CONDITION, Role.QUESTION, Role.PAST, Role.REPORT)
_UNSETTLING = (Role.HEDGE, Role.CORRECTION, Role.ARITHMETIC, Role.CONDITION, Role.RETRACTION, Role.OR, Role.ACT)
_BEFORE_A_TERM = GLUE | {Role.NOUN, Role.CORRECTION}
_MOST_WORDS_BEFORE_A_CAUSE = 3


class Refused(Exception):
    def __init__(self, refusal: Refusal, unsupported_currency: str | None = None) -> None:
        super().__init__(refusal)
        self.refusal = refusal
        self.unsupported_currency = unsupported_currency


def negates_a_term(words: Sequence[Token], index: int) -> bool:
    """True in "not the full $480", where the command itself stands."""
    return at(words, skip(words, index + 1, _BEFORE_A_TERM)).has(*TERMS)


def check_not_negated(words: Sequence[Token], verb: int = -1) -> None:
    for index, word in enumerate(words):
        is_suffix = word.start == word.end
        negates = word.has(Role.NEGATION, Role.NO) and (index < verb or is_suffix or not negates_a_term(words, index))
        if negates or word.has(Role.RETRACTION):
            raise Refused(Refusal.NEGATED)


def check_instruction(words: Sequence[Token], verb: int = -1) -> None:
    """Refuses the words of a write, its reason left out, unless they ask for it to be done now."""
    check_not_negated(words, verb)
    if any_has(words, *_NOT_NOW_OR_NOT_MINE) or any_has(words[: max(verb, 0)], Role.AUXILIARY, Role.WISH):
        raise Refused(Refusal.NOT_AN_INSTRUCTION)


def check_aside(words: Sequence[Token], *, marked: bool, leading: bool) -> None:
    """Refuses free text that takes the command back, puts it off or gives it to someone else."""
    words = trim(words, (), COURTESY)
    cause = find(words, Role.CAUSE)
    opening = words if cause is None else words[: cause + 1]
    if cause is None and not marked:
        is_interjection = leading and all(word.has(Role.NO) for word in words)
        if any_has(words, Role.NEGATION, Role.NO) and not is_interjection and (leading or _is_terse(words)):
            raise Refused(Refusal.NEGATED)
        if any_has(words, Role.QUESTION, Role.PAST) or (any_has(words, Role.REPORT) and _is_terse(words)):
            raise Refused(Refusal.NOT_AN_INSTRUCTION)
    if any_has(words[:1] if marked else opening, Role.RETRACTION) or _takes_back(words):
        raise Refused(Refusal.NEGATED)
    if any_has(words[:1] if marked else opening, Role.CONDITION):
        raise Refused(Refusal.NOT_AN_INSTRUCTION)


def _is_terse(words: Sequence[Token]) -> bool:
    return not any(word.is_free for word in words)


def _takes_back(words: Sequence[Token]) -> bool:
    """A negation that ends the text, or that governs the deed: "... no don't", "... but don't send it"."""
    last = at(words, len(words) - 1)
    if last.has(Role.NEGATION, Role.NO, Role.RETRACTION) and last.start != last.end and not last.has(Role.CAUSE):
        return True
    return any(
        word.has(Role.NEGATION, Role.NO) and governed.has(Role.VERB, Role.ACT) and not governed.has(Role.CAUSE)
        for word, governed in zip(words, words[1:], strict=False)
    )


def is_unsettling(words: Sequence[Token]) -> bool:
    """Whether free text holds anything that might bear on the command."""
    if any_has(words, *_UNSETTLING, Role.QUESTION) or (any_has(words, Role.VERB) and any_has(words, *TERMS)):
        return True
    return any(word.has(Role.PAST) and not word.has(Role.CAUSE) for word in words)


def is_plain_reason(words: Sequence[Token], *, marked: bool) -> bool:
    """Whether free text only says why. Unless "because" marks it, one of its first words must name a cause."""
    if is_unsettling(words):
        return False
    for index, word in enumerate(words):
        if word.has(Role.NEGATION, Role.NO) and not any_has(words[max(index - 1, 0) : index + 4], Role.CAUSE):
            return False
    cause = find(words, Role.CAUSE)
    return marked or (cause is not None and sum(word.is_free for word in words[:cause]) <= _MOST_WORDS_BEFORE_A_CAUSE)
