"""Tells a statement about the sale, "the wick would not light", from an order or a remark about the command."""

from collections.abc import Sequence

from agent.parser.lexicon import has_form
from agent.parser.tokens import COURTESY, LINKS, Form, Role, Token, any_has, at, skip, trim

_LONGEST_SUBJECT = 7
_DETERMINERS = (Role.ARTICLE, Role.POSSESSIVE, Role.QUANTITY, Role.SPEAKER, Role.PRONOUN, Role.AMOUNT)
_BEFORE_GOODS = (Role.ARTICLE, Role.FROM, Role.OUT_OF)
_IN_A_SUBJECT = LINKS | {*_DETERMINERS, Role.PARTY, Role.NOUN, Role.CAUSE, Role.FILLER, Role.REFERENCE, Role.NARRATIVE}


def is_statement(words: Sequence[Token]) -> bool:
    """Whether a subject comes first and something is then said of it. An order has its verb first."""
    words = trim(words, COURTESY, COURTESY)
    verb = _predicate(words)
    if verb is None:
        return False
    subject, said = words[:verb], words[verb:]
    if any_has(subject, Role.PARTY) or at(subject, 0).has(Role.POSSESSIVE):
        return len(said) > 1 or is_content(said[0])
    if _may_end_in_the_command(said) or not any(
        is_content(word) or word.has(Role.QUANTITY, Role.PERIOD) for word in said
    ):
        return False
    # "It", "I" and no subject at all may as well open a remark about the command: "it's off", "I spoke too soon".
    # So may "the payment is not ...".
    names_an_order = any_has(subject, Role.NOUN) and not any_has(said, Role.NEGATION)
    names_goods = any(map(_is_noun, subject)) and not any_has(subject, Role.SPEAKER)
    return names_an_order or names_goods or _mentions_the_sale(words)


def is_content(word: Token) -> bool:
    narrates = word.has(Role.NARRATIVE) and not word.has(Role.PAST)
    return word.is_free or word.has(Role.CAUSE) or narrates or has_form(word, Form.TRADE, Form.LINKING)


def _may_end_in_the_command(said: Sequence[Token]) -> bool:
    """In "Sam has seen it", "it" may be the refund. In "has a hole in it", it is the subject."""
    is_a_place = at(said, len(said) - 2).has(Role.LINK) and any_has(said, Role.ARTICLE)
    return said[-1].has(Role.PRONOUN) and not (is_a_place or said[-1].has(Role.PARTY, Role.NARRATIVE))


def _is_noun(word: Token) -> bool:
    return word.is_free or word.has(Role.CAUSE, Role.QUANTITY, Role.AMOUNT)


def _is_definite(words: Sequence[Token], index: int) -> bool:
    """True for a word whose article is attached to it."""
    word, before = at(words, index), at(words, index - 1)
    return has_form(word, Form.DEFINITE) or (before.has(Role.ARTICLE, Role.PRONOUN) and before.end == word.start)


def _predicate(words: Sequence[Token]) -> int | None:
    for index, word in enumerate(words[: _LONGEST_SUBJECT + 1]):
        if _opens_a_predicate(words, index):
            return index
        is_party = word.has(Role.PARTY)
        if not (word.is_free or word.has(*_IN_A_SUBJECT)) or (index == 0 and word.has(*LINKS) and not is_party):
            break
        # Two nouns with nothing to join them are a verb and its object, or a conjunction and its clause.
        if index and at(words, index - 1).is_free and (word.has(Role.ARTICLE, Role.PRONOUN) or is_party):
            return index if _is_definite(words, index - 1) and not _is_definite(words, index + 1) else None
    return None


def _opens_a_predicate(words: Sequence[Token], index: int) -> bool:
    word, before, after = words[index], at(words, index - 1), at(words, index + 1)
    if word.has(Role.EXISTENCE):
        return True
    if index == 0:
        return _needs_no_subject(word, after)
    if before.has(Role.ARTICLE, *LINKS) and not before.has(Role.PARTY):
        return False
    if word.has(Role.AUXILIARY, Role.NEGATION, Role.WISH) or has_form(word, Form.PAST, Form.LINKING):
        return True
    if word.has(Role.POSSESSIVE):
        return before.has(Role.PRONOUN) and before.end == word.start and not word.is_suffix  # "it's"
    if has_form(word, Form.PRESENT):
        is_pronoun = before.has(Role.PRONOUN, Role.PARTY) and not before.has(Role.POSSESSIVE)
        # Alone after a bare word, it may be the object of an order: "await photos".
        is_framed = bool(after.text) or words[0].has(*_DETERMINERS)
        return is_pronoun or ((_is_noun(before) or before.has(Role.NOUN)) and is_framed)
    if word.is_free and before.is_free and has_form(before, Form.PRESENT):
        return True  # "boots pinch"
    # Arabic needs no verb: what is not definite is said of what is.
    has_subject = before.has(Role.PARTY) or any(_is_definite(words, earlier) for earlier in range(min(index, 2)))
    is_said = (word.is_free and not word.capitalised) or word.has(Role.CAUSE)
    return has_subject and is_said and not _is_definite(words, index)


def _needs_no_subject(first: Token, second: Token) -> bool:
    """True for "ordered blue" and "ما وصل", but not for "Ahmed found"."""
    if first.has(Role.DENIAL):
        return has_form(second, Form.PAST, Form.TRADE, Form.ONGOING)
    is_a_name = first.capitalised and (second.has(Role.AUXILIARY) or has_form(second, Form.PAST))
    return has_form(first, Form.PAST, Form.TRADE) and not is_a_name


def _mentions_the_sale(words: Sequence[Token]) -> bool:
    return any(
        word.has(Role.PARTY, Role.QUANTITY)
        or word.roles.get(Role.CAUSE) in {"thing", "fault"}
        or has_form(word, Form.TRADE, Form.DEFINITE, Form.LINKING)
        or (is_content(word) and at(words, skip(words, index - 1, [Role.FILLER], step=-1)).has(*_BEFORE_GOODS))
        for index, word in enumerate(words)
        if not word.has(Role.SPEAKER) and word.roles.get(Role.CAUSE) != "vague"
    )
