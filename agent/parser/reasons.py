"""Whether free text only says why: it has the shape of a reason, and no word of it bears on the command."""

from collections.abc import Sequence

from agent.parser.lexicon import has_form
from agent.parser.mood import is_unsettling
from agent.parser.statements import is_content, is_statement
from agent.parser.tokens import COURTESY, LINKS, Form, Role, Token, any_has, at, skip, trim

_MOST_WORDS_BEFORE_A_FAULT = 3
_LONGEST_STATEMENT = 24
_AFTER_A_NEGATION = LINKS | {Role.ARTICLE, Role.POSSESSIVE, Role.AUXILIARY, Role.FILLER}


def is_plain_reason(words: Sequence[Token], *, marked: bool) -> bool:
    """Unless "because" marks it, a reason is a statement, or names a fault in its first words."""
    words = trim(words, COURTESY - {Role.INTENT}, COURTESY - {Role.INTENT}) or words
    if any_has(words, Role.DEED) or is_unsettling([w for i, w in enumerate(words) if not _narrates(words, i)]):
        return False
    if any(word.has(Role.NEGATION, Role.NO) and not _describes(words, index) for index, word in enumerate(words)):
        return False
    if words[-1].has(Role.REPORT) and not words[-1].has(Role.CAUSE):
        return False  # A closing "she said" may give the whole message to her.
    if marked:
        return True
    if _looks_ahead(words) or _wishes_otherwise(words) or _is_inverted(words) or _admits_a_slip(words):
        return False
    if _names_a_fault(words) and not _opens_with_a_preposition(words):
        return True
    report = next((index for index, word in enumerate(words) if word.has(Role.REPORT) and not word.has(Role.CAUSE)), -1)
    if report >= 0:  # "She says the lid is loose" reports a fact. "She said so" may report the command.
        is_the_buyers = all(word.has(Role.PARTY, Role.ARTICLE) for word in words[:report])
        return is_the_buyers and _states(words[report + 1 :]) and not any_has(words[report + 1 :], Role.REPORT)
    return _states(words)


def continues_a_reason(words: Sequence[Token]) -> bool:
    """After "and", a reason needs no subject of its own. It must only not be an order: "and park this"."""
    is_an_order = any_has(words, Role.VERB) or (_opens_with_a_preposition(words) and not has_form(words[0], Form.PAST))
    return is_plain_reason(words, marked=not (is_an_order or _looks_ahead(words) or _wishes_otherwise(words)))


def _looks_ahead(words: Sequence[Token]) -> bool:
    """What is still to come may be what the command waits for: "she is in on Friday", "Sam is looking"."""
    if any(word.is_free and has_form(word, Form.FUTURE) for word in words):
        return True
    if any(has_form(word, Form.PAST) for word in words):
        return False
    is_a_person = any_has(words[:2], Role.PARTY, Role.SPEAKER) or (words[0].capitalised and words[0].is_free)
    is_under_way = any(word.is_free and has_form(word, Form.ONGOING) for word in words[1:])
    is_busy = is_a_person and is_under_way and not any_has(words, Role.NEGATION, Role.CAUSE)
    return is_busy or any(word.roles.get(Role.DAY) == "" for word in words)


def _wishes_otherwise(words: Sequence[Token]) -> bool:
    """A buyer may want the refund, or not want the goods. To want anything else may be to want it instead."""
    wish = next((i for i, word in enumerate(words) if word.has(Role.WISH) and not has_form(word, Form.PAST)), None)
    if wish is None or any_has(words[:wish], Role.NEGATION) or _names_a_command(words[wish:]):
        return False
    return not (at(words, wish - 1).has(Role.AUXILIARY) and has_form(words[wish - 1], Form.PAST))


def _is_inverted(words: Sequence[Token]) -> bool:
    """True for a question or a condition that only its word order shows: "is the jar broken", "had she sent it"."""
    second = at(words, 1)
    stands_apart = second.end < at(words, 2).start
    return words[0].has(Role.AUXILIARY) and second.has(Role.PARTY, Role.PRONOUN, Role.ARTICLE) and stands_apart


def _admits_a_slip(words: Sequence[Token]) -> bool:
    """True for "I picked the wrong row", where nothing shows that the slip was in the sale."""
    grades = {word.roles.get(Role.CAUSE) for word in words}
    is_own = words[0].has(Role.SPEAKER) or (words[0].is_free and has_form(words[0], Form.PAST))
    is_of_the_sale = grades & {"thing", "fault"} or any(w.has(Role.PARTY) or has_form(w, Form.TRADE) for w in words)
    return is_own and any(word.roles.get(Role.CAUSE) == "vague" for word in words[2:]) and not is_of_the_sale


def _names_a_command(words: Sequence[Token]) -> bool:
    return any(word.has(Role.VERB) and word.has(Role.NOUN) and not is_content(word) for word in words)


def _states(words: Sequence[Token]) -> bool:
    return len(words) <= _LONGEST_STATEMENT and not _names_a_command(words) and is_statement(words)


def _narrates(words: Sequence[Token], index: int) -> bool:
    """Whether a word that could bear on the command belongs to the story here."""
    word = words[index]
    if word.has(Role.PAST) and at(words, index + 1).is_free and has_form(words[index + 1], Form.DEFINITE):
        return any_has(words[max(index - 2, 0) : index], Role.PARTY)  # It is the buyer who returned the goods.
    if index == 0 or not word.has(Role.NARRATIVE, Role.CONTRAST, Role.SEQUENCE):
        return False
    before, after = words[max(index - _LONGEST_STATEMENT, 0) : index], words[index + 1 : index + _LONGEST_STATEMENT]
    if word.has(Role.NARRATIVE):  # "Charged twice" is history. "For the jar twice" and "double it" are sums.
        has_happened = any(has_form(other, Form.PAST) for other in [*before, *after[:1]])
        return not word.has(Role.ARITHMETIC, Role.CONDITION) or (has_happened and not at(after, 0).has(Role.PRONOUN))
    is_history = any(has_form(later, Form.PAST) for later in after[:4]) and is_statement(after)
    if word.has(Role.CONTRAST):
        return is_history or (is_statement(after) and _names_a_fault(after))
    head = skip(after, 0, [Role.ARTICLE, Role.POSSESSIVE])
    is_measured = at(after, head).has(Role.PERIOD, Role.QUANTITY, Role.ORDINAL)
    is_an_event = len(after) == head + 1 and after[head].is_free and (head > 0 or has_form(after[0], Form.DEFINITE))
    return (is_measured or is_an_event or is_history) and any(has_form(earlier, Form.PAST) for earlier in before)


def _describes(words: Sequence[Token], negation: int) -> bool:
    """Whether a negation is about the sale, as in "never arrived" and "the lids don't close"."""
    word, before = words[negation], at(words, negation - 1)
    if word.is_suffix:
        return any_has(words[max(negation - 2, 0) : negation], Role.CAUSE)
    if _names_a_command(words[negation : negation + _LONGEST_STATEMENT]):
        return False  # "She doesn't want a refund"
    following = at(words, negation + 1)
    governed = following if is_content(following) else at(words, skip(words, negation + 1, _AFTER_A_NEGATION))
    if governed.has(Role.VERB, Role.ACT) and not governed.has(Role.CAUSE):
        return word.has(Role.DENIAL) and governed.has(Role.NARRATIVE)
    if any_has(words[negation : negation + 3], Role.CAUSE):
        return True
    # A negation that can also forbid must come straight after its subject or its verb: not "it leaks don't bother".
    follows_subject = negation == 1 or (negation == 2 and words[0].has(Role.ARTICLE, Role.POSSESSIVE))
    is_an_object = word.has(Role.NO) and not word.has(Role.NEGATION) and has_form(before, Form.PAST, Form.PRESENT)
    cannot_forbid = word.has(Role.DENIAL) or before.has(Role.AUXILIARY, Role.EXISTENCE, Role.LINK) or is_an_object
    return is_content(governed) and (cannot_forbid or (follows_subject and before.roles.get(Role.CAUSE) != "fault"))


def _names_a_fault(words: Sequence[Token]) -> bool:
    """A vague word needs a subject: "wrong size" is a reason, while "that was a mistake" may be about the command."""
    grades = [word.roles.get(Role.CAUSE) for word in words]
    has_subject = "thing" in grades or any(
        (word.is_free and not has_form(word, Form.PAST)) or word.has(Role.PARTY, Role.NOUN) for word in words
    )
    faults = [index for index, grade in enumerate(grades) if grade == "fault" or (grade == "vague" and has_subject)]
    return bool(faults) and sum(word.is_free for word in words[: faults[0]]) <= _MOST_WORDS_BEFORE_A_FAULT


def _opens_with_a_preposition(words: Sequence[Token]) -> bool:
    """Then the text may say when and not why, even in words that are not listed: "barring a late delivery"."""
    if words[0].is_free:
        return at(words, 1).has(Role.ARTICLE, Role.PRONOUN, *LINKS)
    return words[0].has(Role.LINK)
