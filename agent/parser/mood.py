"""Whether words instruct. A negation, a condition, a question or a report is no instruction."""

from collections.abc import Sequence
from itertools import pairwise

from agent.parser.lexicon import has_form
from agent.parser.reading import Refusal
from agent.parser.statements import is_statement
from agent.parser.tokens import COURTESY, GLUE, LINKS, TERMS, Form, Role, Token, any_has, at, find, skip, trim

_NOT_NOW_OR_NOT_MINE = (Role.CONDITION, Role.QUESTION, Role.PAST, Role.REPORT)
_UNSETTLING = (Role.HEDGE, Role.CORRECTION, Role.ARITHMETIC, Role.CONDITION, Role.RETRACTION, Role.OR, Role.ACT)
_BEFORE_A_TERM = GLUE | {Role.NOUN, Role.CORRECTION}


class Refused(Exception):
    """The message holds no command."""

    def __init__(self, refusal: Refusal, currency: str | None = None) -> None:
        super().__init__(refusal)
        self.refusal = refusal
        self.currency = currency  # an unsupported one, as typed


def _negates_a_term(words: Sequence[Token], index: int) -> bool:
    """True in "not the full $480", where the command itself stands."""
    return at(words, skip(words, index + 1, _BEFORE_A_TERM)).has(*TERMS)


def check_not_negated(words: Sequence[Token], verb: int = -1) -> None:
    for index, word in enumerate(words):
        negates = word.has(Role.NEGATION, Role.NO) and (
            index < verb or word.is_suffix or not _negates_a_term(words, index)
        )
        if negates or word.has(Role.RETRACTION):
            raise Refused(Refusal.NEGATED)


def check_instruction(words: Sequence[Token], verb: int = -1) -> None:
    """Refuses the words of a write, its reason left out, unless they ask for it to be done now."""
    check_not_negated(words, verb)
    if any_has(words, *_NOT_NOW_OR_NOT_MINE) or _governs_the_verb(words[: max(verb, 0)]) or _is_news(words, verb):
        raise Refused(Refusal.NOT_AN_INSTRUCTION)


def _is_news(words: Sequence[Token], verb: int) -> bool:
    """True for "ماجد رجع ٢٠ دولار", where a name makes the verb a past. In "ليلى رجع لها", it may be the buyer's."""
    if verb < 1 or not words[verb - 1].is_free or not has_form(words[verb], Form.TENSELESS):
        return False
    if at(words, verb - 2).has(Role.GREETING):
        return False
    is_past = any(word.roles.get(Role.DAY) == "past" for word in words)
    after = at(words, verb + 1)
    return is_past or not (after.is_suffix or after.has(Role.PARTY))


def _governs_the_verb(lead: Sequence[Token]) -> bool:
    """Whether the words before a verb make it part of a statement: "I tried to", "ok to", "الزبون"."""
    if any_has(lead, Role.AUXILIARY, Role.WISH):
        return True
    last = skip(lead, len(lead) - 1, [Role.ARTICLE], step=-1)
    if at(lead, last).has(*LINKS) and not at(lead, last - 1).has(Role.REQUEST, Role.INTENT):
        return True
    return any(
        word.has(Role.PARTY)
        and not at(lead, skip(lead, index - 1, [Role.ARTICLE], step=-1)).has(*LINKS)
        and not (at(lead, index + 1).is_free or at(lead, index + 1).has(Role.ID))
        for index, word in enumerate(lead)
    )


def check_aside(words: Sequence[Token], *, marked: bool, leading: bool) -> None:
    """Refuses free text that takes the command back, puts it off or gives it to someone else."""
    words = trim(words, (), COURTESY)
    cause = find(words, Role.CAUSE)
    opening = words if cause is None else words[: cause + 1]
    marked = marked or (is_statement(words) and not leading and not any_has(opening, Role.RETRACTION))
    if cause is None and not marked:
        is_ours = _is_terse(words) and not any_has(words, Role.PARTY)
        is_interjection = leading and all(word.has(Role.NO) for word in words)
        if any_has(words, Role.NEGATION, Role.NO) and not is_interjection and (leading or is_ours):
            raise Refused(Refusal.NEGATED)
        if (any_has(words, Role.QUESTION, Role.REPORT) and _is_terse(words)) or (is_ours and any_has(words, Role.PAST)):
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
    if last.has(Role.NEGATION, Role.NO, Role.RETRACTION) and not last.is_suffix and not last.has(Role.CAUSE):
        return True
    return any(
        word.has(Role.NEGATION, Role.NO) and governed.has(Role.VERB, Role.ACT) and not governed.has(Role.CAUSE)
        for word, governed in pairwise(words)
    )


def is_unsettling(words: Sequence[Token]) -> bool:
    """Whether free text holds anything that might bear on the command."""
    if any_has(words, Role.VERB) and any(word.has(Role.ID) or (word.amount and word.amount.value) for word in words):
        return True
    return any(_unsettles(word, before=at(words, index - 1)) for index, word in enumerate(words))


def _unsettles(word: Token, *, before: Token) -> bool:
    if word.has(Role.POLITE) or (word.has(Role.CAUSE) and before.has(Role.NEGATION)):
        return False
    return word.has(*_UNSETTLING, Role.QUESTION, Role.INTENT) or (word.has(Role.PAST) and not word.has(Role.CAUSE))


def holds_an_amount(words: Sequence[Token]) -> bool:
    """Whether free text names money, or a number that counts nothing."""
    return any(word.amount and not word.amount.rest and not _counts(words, index) for index, word in enumerate(words))


def _counts(words: Sequence[Token], index: int) -> bool:
    """True for both numbers of "2 of the 3", and for the last word of "she bought one"."""
    word = words[index]
    if not word.amount or not word.amount.is_bare:
        return False
    link = skip(words, index - 1, [Role.ARTICLE], step=-1)
    is_a_whole = at(words, link).has(Role.FROM, Role.OUT_OF) and at(words, link - 1).has(Role.QUANTITY, Role.AMOUNT)
    is_a_pronoun = word.amount.in_words and word.amount.value in {1, 2}
    return is_a_whole or is_a_pronoun or at(words, index + 1).has(Role.FROM, Role.OUT_OF)
