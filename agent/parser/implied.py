"""What a message leaves unsaid: its verb, or whom "him" stands for."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from agent.parser.drafts import Draft
from agent.parser.lexicon import has_form
from agent.parser.mood import Refused
from agent.parser.reading import Refusal
from agent.parser.senses import is_money
from agent.parser.slots import fill
from agent.parser.tokens import COURTESY, GLUE, Form, Role, Token, any_has, as_typed, at, trim
from agent.parser.tools import tool_for

_LONGEST_NAME = 3
_BESIDE_MORE = (*GLUE, Role.NOUN, Role.PRONOUN, Role.ID, Role.AMOUNT, Role.AGAIN)


def without_a_verb(message: str, words: Sequence[Token]) -> Draft:
    """With no verb, "order X" and "today's sales" ask to be shown, and "another $7" may go on with a refund."""
    if words and all(word.has(*COURTESY, Role.FILLER) for word in words):
        raise Refused(Refusal.SMALL_TALK)
    is_dismissal = any_has(words, Role.NO) and all(word.has(Role.NO, Role.NEGATION, *GLUE) for word in words)
    if is_dismissal or any_has(words, Role.RETRACTION):
        raise Refused(Refusal.NEGATED)
    is_topic = any_has(words, Role.ID, Role.NOUN) and not any_has(words[:2], Role.VERB)
    tool = tool_for("show", words) if is_topic else None
    if any_has(words, Role.PAST, Role.REPORT, Role.WISH) and (any_has(words, Role.AMOUNT) or not tool):
        raise Refused(Refusal.NOT_AN_INSTRUCTION)
    draft = fill(message, tool, words) if tool else None
    if not draft or draft.is_partly_unread or draft.open_slots or draft.has_loose_words:
        raise Refused(Refusal.NOT_UNDERSTOOD)
    return draft


def one_more(message: str, words: Sequence[Token]) -> Draft | None:
    """A refund for "and another $7 on the same one". Only the conversation can show that one came before."""
    is_more = any(
        (a.has(Role.AGAIN) and is_money(b)) or (is_money(a) and b.has(Role.AGAIN)) for a, b in pairwise(words)
    )
    is_of_another_kind = any(word.roles.get(Role.NOUN) == "checkout" or word.has(Role.CONDITION) for word in words)
    tool = tool_for("refund", words)
    if not (tool and is_more) or is_of_another_kind or not all(word.has(*_BESIDE_MORE) for word in words):
        return None
    draft = fill(message, tool, [word for word in words if not word.has(Role.AGAIN)])
    draft.refers_back = draft.lacks_its_verb = True
    return draft


def whether_paid(message: str, words: Sequence[Token]) -> Draft | None:
    """The look-up that answers "did Priya pay?" or "has order X been paid yet?"."""
    words = trim(words, COURTESY, COURTESY)
    if not (at(words, 0).has(Role.WHETHER) and any_has(words, Role.PAID)) or any_has(words, Role.AMOUNT):
        return None
    asked = [word for word in words if not word.has(Role.WHETHER, Role.PAID)]
    # Someone who "has been paid" is no buyer.
    is_passive = any_has(asked, Role.AUXILIARY) or words[0].roles[Role.WHETHER] == "passive"
    is_of_a_payee = is_passive and not any_has(asked, Role.ID, Role.REFERENCE, Role.NOUN, Role.PRONOUN)
    tool = tool_for("show", asked)
    if not tool or is_of_a_payee:
        return None
    draft = fill(message, tool, asked)
    return None if draft.is_partly_unread or draft.open_slots else draft


def person_meant(message: str, story: Sequence[Token], command: Sequence[Token]) -> str | None:
    """The name in "Tom Whitaker cancelled, refund him", provided that the story has nobody else in it."""
    if not any(word.has(Role.PARTY) or (word.is_suffix and word.has(Role.FILLER)) for word in command):
        return None
    story = trim(story, COURTESY, ())
    name = list(takewhile(lambda word: word.is_free and (word.capitalised or not word.text.islower()), story))
    said = story[len(name) :]
    if not (said and 0 < len(name) <= _LONGEST_NAME) or has_form(name[0], Form.DEFINITE, Form.PAST):
        return None
    has_another = any(word.has(Role.REPORT, Role.TO) or (word.is_free and word.capitalised) for word in said)
    return None if has_another or said[0].has(Role.POSSESSIVE, Role.PARTY) else as_typed(message, name)
