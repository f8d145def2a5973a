"""Builds drafts from a message's clauses. A clause is a command, more terms for one, or an aside such as a reason."""

from collections.abc import Sequence

from agent.parser import mood
from agent.parser.clauses import Clause, Parts, cut_reason, main_verb, split
from agent.parser.drafts import Draft
from agent.parser.mood import Refused
from agent.parser.reading import Refusal
from agent.parser.slots import fill
from agent.parser.tokens import CLUES, COURTESY, GLUE, TERMS, Role, Token, any_has, as_typed, at, find, trim
from agent.parser.tools import Slot, Tool, tool_for

_AROUND_TERMS = GLUE | {Role.NOUN, Role.PARTY, Role.PRONOUN}
_BEFORE_TERMS = _AROUND_TERMS | {Role.OR, Role.CORRECTION, Role.NO, Role.NEGATION, Role.ARITHMETIC, Role.AUXILIARY}
_PUNCTUATION = (Role.BREAK, Role.COLON)
_IMPLIED_VERB = "show"
_MOST_COMMANDS = 20


def parse(message: str, tokens: Sequence[Token], answering: Tool | None = None) -> list[Draft]:
    """The drafts of a request or, given the tool that is being asked about, of an answer. Raises `Refused`."""
    marker = find(tokens, Role.NOTE)
    drafts = _Message(message, split(tokens[:marker]), answering).drafts()
    if marker is not None:
        _add_note(message, drafts[-1], tokens[marker + 1 :])
    if any(draft.is_partly_unread for draft in drafts):
        # Words that were not understood may bear on any write of the message.
        for draft in drafts:
            draft.has_unread_words |= draft.tool.writes
    for draft in drafts:
        draft.check_amounts()
    return drafts


def named_tool(words: Sequence[Token]) -> Tool | None:
    verb = main_verb(words)
    return None if verb is None else tool_for(words[verb].roles[Role.VERB], [*words[:verb], *words[verb + 1 :]])


def _add_note(message: str, draft: Draft, tokens: Sequence[Token]) -> None:
    quoted = find(tokens, Role.QUOTED)
    words = trim(tokens[:quoted], _PUNCTUATION, ())
    for clause in split(words)[1:]:
        if clause.has(Role.RETRACTION) or clause.words[-1].has(Role.NEGATION, Role.NO):
            raise Refused(Refusal.NEGATED)
    takes_it = Slot.NOTE in draft.tool.takes
    draft.note = as_typed(message, words) if words and takes_it else None
    is_doubtful = mood.is_unsettling(words) or at(words, len(words) - 1).has(Role.NEGATION, Role.NO)
    draft.has_unread_words |= not draft.note or quoted is not None or is_doubtful


class _Message:
    def __init__(self, message: str, clauses: list[Clause], answering: Tool | None) -> None:
        self.message = message
        self.clauses = clauses
        self.answering = answering
        self.done: list[Draft] = []
        self.reason: list[Token] = []  # the latest draft's, while further clauses can extend it
        self.is_reported = False
        self.is_request = any(clause.has(Role.REQUEST) for clause in clauses)

    def drafts(self) -> list[Draft]:
        if self.answering:
            self.done.append(Draft(self.answering))
            first = -1
        else:
            first = self._add_first_command()
        for clause in self.clauses[first + 1 :]:
            self._add(clause)
        self._close_reason()
        return self.done

    def _add_first_command(self) -> int:
        commands = [
            (index, tool)
            for index, clause in enumerate(self.clauses)
            if Role.BECAUSE not in clause.opened_by and (tool := named_tool(clause.words))
        ]
        if not commands:
            return self._add_implied_read()
        # "She wants a refund, so refund $20" starts with its reason.
        first, tool = next((found for found in commands if not _is_narrative(self.clauses[found[0]])), commands[0])
        self.done.append(Draft(tool))
        for index, clause in enumerate(self.clauses[:first]):
            if _introduces_speech(clause, just_before_command=index == first - 1):
                raise Refused(Refusal.NOT_AN_INSTRUCTION)
            self._add_verbless(clause, leading=True)
        self.done[-1].absorb(self._command(self.clauses[first], tool))
        return first

    def _add_implied_read(self) -> int:
        """With no verb, "order X" and "today's sales" ask to be shown. Nothing else is implied."""
        words = [word for clause in self.clauses for word in clause.words]
        if words and all(word.has(*COURTESY, Role.FILLER) for word in words):
            raise Refused(Refusal.SMALL_TALK)
        tool = tool_for(_IMPLIED_VERB, words)
        if any_has(words, Role.PAST, Role.REPORT, Role.WISH) and not any_has(words, Role.RETRACTION):
            raise Refused(Refusal.NOT_AN_INSTRUCTION)
        if any_has(words, Role.RETRACTION) or (
            words and all(word.has(Role.NO, Role.NEGATION, *GLUE) for word in words)
        ):
            raise Refused(Refusal.NEGATED)
        draft = fill(self.message, tool, words) if tool and any_has(words, Role.ID, Role.NOUN) else None
        if not draft or draft.is_partly_unread or draft.open_slots or (draft.search and not any_has(words, *CLUES)):
            raise Refused(Refusal.NOT_UNDERSTOOD)
        self.done.append(draft)
        return len(self.clauses)

    def _add(self, clause: Clause) -> None:
        tool = None if self.is_reported or Role.BECAUSE in clause.opened_by else named_tool(clause.words)
        if tool and _is_further_command(clause):
            draft = self._command(clause, tool, starts=True)
            self._follow(draft, clause)
            self.done[-1].refers_back |= len(self.done) > 1 and Slot.ID in tool.takes
        elif self.is_reported:
            self._add_aside(clause, leading=False)
        else:
            self._add_verbless(clause, leading=False)
        self.is_reported |= _introduces_speech(clause, just_before_command=False)

    def _command(self, clause: Clause, tool: Tool, *, starts: bool = False) -> Draft:
        verb = main_verb(clause.words) or 0
        parts = self._parts(clause, tool, verb + 1)
        if tool.writes:
            mood.check_instruction(parts.words, verb)
            if Role.QUESTION_MARK in clause.closed_by and not self.is_request:
                raise Refused(Refusal.NOT_AN_INSTRUCTION)
        else:
            mood.check_not_negated(parts.words[:verb], verb)
        draft = self._filled(tool, parts, verb)
        if tool.writes and _is_noun_phrase(clause.words, verb):
            # "The refund of $20 never arrived" is news, not a command with its reason.
            is_definite = at(clause.words, verb - 1).has(Role.ARTICLE, Role.PRONOUN, Role.POSSESSIVE)
            draft.has_unread_words |= bool(parts.reason and not parts.introduced)
            draft.has_unread_words |= is_definite and not self.is_request
        if not tool.writes and draft.has_unread_words and not draft.names_a_target and not starts:
            raise Refused(Refusal.NOT_UNDERSTOOD)
        return draft

    def _parts(self, clause: Clause, tool: Tool, start: int) -> Parts:
        has_free_text = Slot.DESCRIPTION in tool.takes or not tool.writes
        return Parts(clause.words) if has_free_text else cut_reason(clause.words, start)

    def _filled(self, tool: Tool, parts: Parts, verb: int = -1) -> Draft:
        draft = fill(self.message, tool, parts.words, verb, answering=bool(self.answering))
        if parts.reason:
            mood.check_aside(parts.reason, marked=parts.introduced, leading=False)
            draft.has_unread_words |= not mood.is_plain_reason(parts.reason, marked=parts.introduced)
            draft.has_unread_words |= parts.reason[0].has(Role.AUXILIARY) or any_has(parts.reason, Role.ID)
            draft.has_other_amounts |= _holds_money(parts.reason)
            draft.reason = as_typed(self.message, trim(parts.reason, COURTESY, COURTESY)) or None
        return draft

    def _follow(self, draft: Draft, clause: Clause) -> None:
        """Adds a further command, unless it repeats, corrects or completes one that is already there."""
        self._close_reason()
        is_alternative = clause.has(Role.OR, Role.CORRECTION, Role.NO)
        for earlier in self.done:
            is_same = earlier.tool is draft.tool and (
                not _differ(earlier, draft) or (is_alternative and earlier is self.done[-1])
            )
            if is_same and (draft.names_a_target or earlier is self.done[-1]):
                earlier.absorb(draft)
                earlier.has_alternatives = True
                return
        if len(self.done) == _MOST_COMMANDS:
            raise Refused(Refusal.NOT_UNDERSTOOD)
        self.done.append(draft)

    def _add_verbless(self, clause: Clause, *, leading: bool) -> None:
        current = self.done[-1]
        if Role.QUESTION_MARK in clause.closed_by and current.tool.writes and not self.is_request:
            current.has_unread_words |= not clause.has(Role.GREETING)
        parts = self._parts(clause, current.tool, 0)
        if Role.BECAUSE in clause.opened_by or not self._states_terms(clause, parts):
            self._add_aside(clause, leading=leading)
            return
        if current.tool.writes:
            mood.check_instruction(parts.words)
        draft = self._filled(current.tool, parts)
        if _is_complete(draft) and _is_complete(current):
            self._follow(draft, clause)
            return
        # A term that trails a reason may be the end of that reason.
        draft.has_unread_words |= bool(self.reason and not leading) and clause.words[0].has(*TERMS)
        draft.has_alternatives |= Role.AND in clause.opened_by
        if draft.description and current.description:
            draft.has_unread_words = True
        if draft.amounts or draft.names_a_target:
            self._close_reason()
        current.absorb(draft)

    def _states_terms(self, clause: Clause, parts: Parts) -> bool:
        current, words = self.done[-1], parts.words
        if all(word.has(*_AROUND_TERMS) for word in words):
            return True
        head = next((word for word in words if not word.has(*_BEFORE_TERMS) or word.has(*TERMS)), words[0])
        if head.has(*TERMS, *CLUES, Role.PERIOD):
            is_subject = parts.reason and not parts.introduced and not any_has(words, Role.ID)
            return not is_subject or (bool(self.answering) and clause is self.clauses[0])
        if Slot.DESCRIPTION in current.tool.takes:
            return not current.description
        if clause.has(Role.CAUSE) or not (head.is_free or head.has(Role.QUANTITY)):
            return False
        is_named = words[0].has(Role.TO, Role.PARTY, Role.GREETING) or clause.has(Role.POSSESSIVE, Role.QUANTITY)
        is_name = all(word.is_free or word.has(*_AROUND_TERMS, *CLUES, *TERMS, Role.QUANTITY) for word in words)
        return is_name and (is_named or clause.has(*TERMS) or not current.names_a_target)

    def _add_aside(self, clause: Clause, *, leading: bool) -> None:
        draft, words = self.done[-1], clause.words
        if not draft.tool.writes:
            mood.check_not_negated([word for word in words if word.has(Role.RETRACTION)])
            draft.has_unread_words = True
            return
        extends = clause.opened_by == {Role.AND} and bool(self.reason or (draft.reason and not leading))
        marked = Role.BECAUSE in clause.opened_by
        mood.check_aside(words, marked=marked, leading=leading)
        is_plain = mood.is_plain_reason(words, marked=marked or (extends and not clause.has(Role.VERB)))
        draft.has_unread_words |= not is_plain or Role.THEN in clause.opened_by
        draft.has_unread_words |= (leading and clause.has(Role.REPORT)) or (clause.has(Role.ID) and not marked)
        draft.has_other_amounts |= _holds_money(words) and not marked
        if Role.QUOTED in clause.opened_by:
            self._close_reason()
        if marked or extends or clause.has(Role.CAUSE) or (not leading and not draft.reason):
            self.reason += words
        if leading:
            self._close_reason()

    def _close_reason(self) -> None:
        if self.reason:
            draft = self.done[-1]
            draft.reason = draft.reason or as_typed(self.message, trim(self.reason, COURTESY, COURTESY)) or None
            self.reason = []


def _holds_money(words: Sequence[Token]) -> bool:
    return any(word.amount and (word.amount.currency or word.amount.foreign or word.amount.share) for word in words)


def _is_narrative(clause: Clause) -> bool:
    return clause.has(Role.CAUSE) and not clause.has(*TERMS) and not clause.words[0].has(Role.VERB, *COURTESY)


def _is_further_command(clause: Clause) -> bool:
    """False for "she returned it" and "refund approved", where a verb is part of a reason."""
    verb = main_verb(clause.words) or 0
    if any(word.is_free or word.has(Role.PARTY, Role.CAUSE, Role.AUXILIARY) for word in clause.words[:verb]):
        return False
    rest = clause.words[verb + 1 :]
    return (
        any_has(rest, *TERMS)
        or clause.has(Role.ID)
        or (any_has(rest, Role.PRONOUN, Role.NOUN) and not any_has(rest, Role.CAUSE))
    )


def _is_noun_phrase(words: Sequence[Token], verb: int) -> bool:
    if not words[verb].has(Role.NOUN):
        return False
    is_determined = at(words, verb - 1).has(Role.ARTICLE, Role.PRONOUN, Role.POSSESSIVE)
    return is_determined or words[verb].has(Role.NOMINAL) or at(words, verb + 1).has(Role.FROM, Role.FOR)


def _introduces_speech(clause: Clause, *, just_before_command: bool) -> bool:
    """True for "she wrote:" and "Customer:", unless a marked quotation is what follows."""
    if Role.QUOTED in clause.closed_by:
        return False
    last = clause.words[-1]
    if Role.COLON in clause.closed_by:
        return clause.has(Role.REPORT, Role.WISH) or (just_before_command and last.has(Role.PARTY))
    return last.has(Role.REPORT) and not last.has(Role.CAUSE)


def _is_complete(draft: Draft) -> bool:
    given = {Slot.AMOUNT: draft.amounts, Slot.ID: draft.names_a_target, Slot.DESCRIPTION: draft.description}
    return bool(draft.tool.needs) and all(given[slot] for slot in draft.tool.needs)


def _differ(one: Draft, other: Draft) -> bool:
    """Whether two drafts of one tool are about different things."""
    if one.ids and other.ids:
        return one.ids[0] != other.ids[0]
    if one.description and other.description:
        return one.description.casefold() != other.description.casefold()
    if one.names_a_target and other.names_a_target:
        return one.search[:1] != other.search[:1]
    return False
