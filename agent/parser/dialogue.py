"""Reads a request together with the answers to the questions that it raised."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from agent.parser.amounts import group_numbers, share_of
from agent.parser.clauses import split
from agent.parser.drafts import Draft
from agent.parser.frames.answers import answer_frame
from agent.parser.frames.requests import Request
from agent.parser.grammar import parse
from agent.parser.kinds import named_tool
from agent.parser.mood import Refused
from agent.parser.numbers import numeral_value
from agent.parser.quotes import own_words
from agent.parser.reading import Question, Reading, Refusal
from agent.parser.tokens import GLUE, Amount, Role, Token, any_has, find, merge
from agent.parser.tools import Slot

_AROUND_A_CHOICE = GLUE | {Role.BREAK, Role.NOUN, Role.NUMBER, Role.PRONOUN}


def read(messages: Sequence[str], *, topic: str | None = None) -> Reading:
    """What the last message asks for, given the request and the answers before it.

    `topic` is the noun for what the conversation was last about, such as "invoice", which "cancel it" may mean.
    """
    return _read(tuple(messages), topic)


# A turn reads the same messages at each of its steps.
@lru_cache(maxsize=256)
def _read(messages: tuple[str, ...], topic: str | None) -> Reading:
    reading = Reading(language=None, refusal=Refusal.NOT_UNDERSTOOD)
    drafts: list[Draft] = []
    for message in messages:
        words, quoted = own_words(message)
        request = Request(message, topic)
        asking = next((draft for draft in drafts if draft.open_slots), None)
        language, continues = reading.language, asking is not None
        try:
            if not (asking and _completes(asking, request, words)):
                continues, drafts = False, []
                drafts = request.drafts() or parse(message, group_numbers(message, words))
        except Refused as refused:
            drafts = []
            reading = Reading(language=None, refusal=refused.refusal, unsupported_currency=refused.currency)
        else:
            foreign = next(filter(None, (draft.foreign_currency for draft in drafts if draft.open_slots)), None)
            commands = tuple(draft.command() for draft in drafts)
            reading = Reading(language=None, commands=commands, unsupported_currency=foreign)
        if any(draft.is_framed for draft in drafts) or (request.is_framed and not drafts):
            words, quoted = request.words, request.quoted
        reading = replace(reading, language=_language(words) or language, continues=continues, quoted=tuple(quoted))
    return reading


def _completes(draft: Draft, request: Request, words: Sequence[Token]) -> bool:
    if draft.open_slots[0] != Slot.ITEMS and _pick(draft, words):
        return True
    if draft.is_framed:
        return answer_frame(draft, request, index=_index_in(words))
    return not request.changes_the_subject and _answer(draft, request.message, group_numbers(request.message, words))


def _language(words: Sequence[Token]) -> str | None:
    """The language of most of the words. A verb outweighs a name or a borrowed term."""
    votes: Counter[str] = Counter()
    for word in words:
        if word.language:
            is_verb = word.has(Role.VERB) and not word.has(Role.LABEL)
            votes[word.language] += 1 + (not word.is_free) + 4 * is_verb
    return votes.most_common(1)[0][0] if votes else None


def read_ordinal(text: str) -> int | None:
    """The index that "the first one" stands for."""
    return _index_in(own_words(text)[0])


def _index_in(words: Sequence[Token]) -> int | None:
    ordinals = [word for word in words if word.has(Role.ORDINAL)]
    if len(ordinals) != 1 or not all(word.has(Role.ORDINAL, *_AROUND_A_CHOICE) for word in words):
        return None
    return int(ordinals[0].roles[Role.ORDINAL])


def _pick(draft: Draft, words: Sequence[Token]) -> bool:
    """Takes "the first one" as the answer to a choice."""
    index = _index_in(words)
    if index is None:
        return False
    question = draft.question_about(draft.open_slots[0])
    if question is Question.WHICH_AMOUNT and index < len(draft.candidate_amounts):
        draft.amounts = [draft.candidate_amounts[index]]
    elif question is Question.WHICH_ID and index < len(draft.candidate_ids):
        draft.ids = [draft.candidate_ids[index]]
    else:
        return False
    draft.has_choice_words = False
    return True


def _answer(draft: Draft, message: str, tokens: Sequence[Token]) -> bool:
    """Completes the draft and returns True, unless the message is no answer to it."""
    unlabelled = [token.without(Role.VERB) if token.has(Role.LABEL) else token for token in tokens]
    if any(named_tool(clause.words) for clause in split(unlabelled if Slot.ID in draft.open_slots else tokens)):
        answer = _answer_with_a_verb(draft, message, tokens)
    else:
        answer = _bare_answer(draft, message, [_as_asked_for(token, draft) for token in unlabelled])
    if answer is None:
        return False
    if not any(answer.mentions(slot) or (slot == Slot.ID and answer.refers_back) for slot in draft.open_slots):
        return False
    if answer.amounts and Slot.AMOUNT in draft.open_slots:
        answer.amounts = [_in_context(amount, draft, tokens) for amount in answer.amounts]
        draft.forget_amounts()
    if answer.names_a_target and Slot.ID in draft.open_slots:
        draft.ids, draft.has_choice_words = [], False
    draft.has_alternatives |= bool(draft.amounts and answer.amounts)
    draft.unclear = [name for name in draft.unclear if name not in answer.values]
    draft.absorb(answer)
    return True


def _bare_answer(draft: Draft, message: str, tokens: Sequence[Token]) -> Draft | None:
    answer, *others = parse(message, tokens, answering=draft.tool)
    is_chatter = answer.has_unread_words and not (answer.amounts or answer.ids or answer.description)
    return None if others or is_chatter else answer


def _answer_with_a_verb(draft: Draft, message: str, tokens: Sequence[Token]) -> Draft | None:
    """The reply "refund 50" is still an answer. A request that is whole, or about something else, is not."""
    try:
        answer, *others = parse(message, tokens)
    except Refused:
        return None
    is_elsewhere = answer.names_a_target and draft.names_a_target and not set(answer.ids) & set(draft.ids)
    is_whole = not answer.open_slots and not (answer.refers_back and not answer.names_a_target)
    return None if others or answer.tool is not draft.tool or is_elsewhere or is_whole else answer


def _as_asked_for(token: Token, draft: Draft) -> Token:
    """Plain digits are an order number when a payment was asked for, and "order 375" is a total when that was."""
    if token.text.isdigit() and token.has(Role.AMOUNT) and draft.open_slots[0] == Slot.ID:
        return merge([token], Role.REFERENCE)
    if token.text.isdigit() and token.has(Role.REFERENCE) and draft.foreign_currency and draft.names_a_target:
        return merge([token], Role.AMOUNT, amount=Amount(value=numeral_value(token.text) or None))
    return token


def _in_context(amount: Amount, draft: Draft, tokens: Sequence[Token]) -> Amount:
    """After "50 riyals", "60" is still riyals and "out of 375" is the whole. After "$20 or $50", "50" is $50."""
    names_the_whole = any_has(tokens[: find(tokens, Role.AMOUNT)], Role.NOUN, Role.FROM, Role.OUT_OF)
    if draft.foreign_currency and len(draft.amounts) == 1 and names_the_whole and (amount.foreign or amount.is_bare):
        return share_of(draft.amounts[0], amount)
    if not amount.is_bare:
        return amount
    if draft.foreign_currency:
        return replace(amount, foreign=draft.foreign_currency)
    matching = [candidate for candidate in draft.candidate_amounts if candidate.value == amount.value]
    return replace(matching[0], in_words=amount.in_words) if len(matching) == 1 else amount
