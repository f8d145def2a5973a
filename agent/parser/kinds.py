"""What a clause is for, judged by its words and its punctuation."""

from collections.abc import Sequence

from agent.parser.clauses import Clause, Parts, main_verb
from agent.parser.drafts import Draft
from agent.parser.statements import is_statement
from agent.parser.tokens import AROUND_TERMS, CLUES, COURTESY, TERMS, UNITS, Role, Token, any_has, at
from agent.parser.tools import Slot, Tool, tool_for

_BEFORE_TERMS = AROUND_TERMS | {Role.OR, Role.CORRECTION, Role.NO, Role.NEGATION, Role.HEDGE, Role.AUXILIARY}
_BESIDE_A_NAME = AROUND_TERMS | CLUES | TERMS | {Role.QUANTITY}


def named_tool(words: Sequence[Token]) -> Tool | None:
    verb = main_verb(words)
    return None if verb is None else tool_for(words[verb].roles[Role.VERB], [*words[:verb], *words[verb + 1 :]])


def is_narrative(clause: Clause) -> bool:
    """True for "she wants a refund", which holds a verb and yet only says why."""
    has_subject = any_has(clause.words[: main_verb(clause.words)], Role.PARTY)
    says_why = clause.has(Role.CAUSE) and not clause.words[0].has(Role.VERB, *COURTESY)
    has_terms = any(word.has(*TERMS) and not (word.has(Role.REST) and clause.has(Role.WISH)) for word in clause.words)
    return (has_subject or says_why) and not has_terms


def is_further_command(clause: Clause) -> bool:
    """False for "she returned it" and "refund approved", where a verb is part of a reason."""
    verb = main_verb(clause.words) or 0
    if any(word.is_free or word.has(Role.PARTY, Role.CAUSE, Role.AUXILIARY) for word in clause.words[:verb]):
        return False
    rest = clause.words[verb + 1 :]
    return clause.has(*TERMS) or (any_has(rest, Role.PRONOUN, Role.NOUN) and not any_has(rest, Role.CAUSE))


def states_terms(clause: Clause, parts: Parts, draft: Draft, *, answering: bool) -> bool:
    """Whether a clause with no verb adds to the draft's terms, as "capture X" does and "the $45 jar broke" does not."""
    words = parts.words
    if Role.BECAUSE in clause.opened_by:
        return False
    if all(word.has(*AROUND_TERMS) for word in words):
        return True
    if is_statement(clause.words) and not _may_hold_terms(clause, draft, answering=answering):
        return False
    head = next((word for word in words if word.has(*TERMS) or not word.has(*_BEFORE_TERMS)), words[0])
    counts = head.amount and head.amount.is_bare and (head.amount.in_words or draft.amounts)
    if counts and any(word.is_free for word in words) and not (answering or any_has(words, Role.ID, Role.TO)):
        return False  # "One of the tapers snapped"
    if head.has(*TERMS, *CLUES, *UNITS, Role.PERIOD, Role.ARITHMETIC):
        is_subject = bool(parts.reason) and not parts.introduced and not any_has(words, Role.ID)
        return not is_subject or (answering and not draft.amounts)
    if Slot.DESCRIPTION in draft.tool.takes:
        return not draft.description
    if any_has(words, Role.CAUSE) or not (head.is_free or head.has(Role.QUANTITY)):
        return False
    is_introduced = words[0].has(Role.TO, Role.PARTY, Role.GREETING) or clause.has(Role.POSSESSIVE, Role.QUANTITY)
    is_name = all(
        word.is_free or word.has(*_BESIDE_A_NAME) or (answering and word.has(Role.AUXILIARY)) for word in words
    )
    return is_name and (is_introduced or any_has(words, *TERMS) or not draft.names_a_target)


def _may_hold_terms(clause: Clause, draft: Draft, *, answering: bool) -> bool:
    """True for "the capture is X" and "Layla paid on Tuesday", which are statements and yet no reasons."""
    if answering and not (draft.amounts or draft.ids):
        return True
    if all(word.has(*AROUND_TERMS, *CLUES) for word in clause.words):
        return True
    if not draft.names_a_target and (clause.has(*CLUES) or any(word.capitalised for word in clause.words[1:])):
        return True
    has_money = any(word.amount and not (word.amount.is_bare and draft.amounts) for word in clause.words)
    return has_money or clause.has(Role.ID) or Slot.DESCRIPTION in draft.tool.takes


def introduces_speech(clause: Clause, *, just_before_command: bool = False) -> bool:
    """True for "she wrote:" and "Customer:", unless a marked quotation is what follows."""
    if Role.QUOTED in clause.closed_by:
        return False
    last = clause.words[-1]
    if Role.COLON in clause.closed_by:
        return clause.has(Role.REPORT, Role.WISH) or (just_before_command and last.has(Role.PARTY))
    return last.has(Role.REPORT, Role.WISH) and (just_before_command or not last.has(Role.CAUSE))


def only_frames(clause: Clause, draft: Draft) -> bool:
    """True for "the buyer says" before a marked quotation, and for "not sure" after a choice."""
    if Role.QUOTED in clause.closed_by and clause.words[-1].has(Role.REPORT):
        return all(word.has(Role.PARTY, Role.ARTICLE) for word in clause.words[:-1])
    is_unsure = clause.has(Role.UNSURE) and all(word.has(Role.UNSURE, Role.SPEAKER) for word in clause.words)
    return is_unsure and draft.is_a_choice


def is_determined(words: Sequence[Token], verb: int) -> bool:
    """True for "the refund", where the verb is a noun."""
    return words[verb].has(Role.NOUN) and at(words, verb - 1).has(Role.ARTICLE, Role.POSSESSIVE, Role.PRONOUN)


def may_be_a_noun(words: Sequence[Token], verb: int) -> bool:
    follows_as_noun = words[verb].has(Role.NOUN) and at(words, verb + 1).has(Role.FROM, Role.FOR)
    return follows_as_noun or words[verb].has(Role.NOMINAL) or is_determined(words, verb)


def with_lists_joined(clauses: Sequence[Clause]) -> list[Clause]:
    """Keeps "a mug and a saucer" together, as one description."""
    joined: list[Clause] = []
    describes = False
    for clause in clauses:
        tool = named_tool(clause.words)
        is_item = clause.opened_by == {Role.AND} and not tool
        if describes and is_item and not (clause.has(Role.AMOUNT) and joined[-1].has(Role.AMOUNT)):
            joined[-1].words += clause.words
            joined[-1].closed_by = clause.closed_by
        else:
            joined.append(clause)
            describes = Slot.DESCRIPTION in tool.takes if tool else describes and Role.BECAUSE not in clause.opened_by
    return joined
