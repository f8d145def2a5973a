"""Builds drafts from a message's clauses. A clause is a command, more terms for one, or an aside such as a reason."""

from collections.abc import Sequence

from agent.parser import implied, kinds, mood
from agent.parser.clauses import Clause, Parts, cut_reason, main_verb, split, without_signature
from agent.parser.drafts import MOST_COMMANDS, Draft
from agent.parser.mood import Refused
from agent.parser.reading import Refusal
from agent.parser.reasons import continues_a_reason, is_plain_reason
from agent.parser.slots import fill
from agent.parser.statements import is_statement
from agent.parser.tokens import COURTESY, TERMS, Role, Token, any_has, as_typed, at, find, trim
from agent.parser.tools import Slot, Tool


def parse(message: str, tokens: Sequence[Token], answering: Tool | None = None) -> list[Draft]:
    """The drafts of a request or, given the tool that is being asked about, of an answer. Raises `Refused`."""
    marker = find(tokens, Role.NOTE)
    clauses = split(without_signature(tokens) if marker is None else tokens[:marker])
    drafts = _Message(message, kinds.with_lists_joined(clauses), answering).drafts()
    if marker is not None:
        _add_note(message, drafts[-1], tokens[marker + 1 :])
    # Words that were not understood may bear on any write of the message.
    is_partly_unread = any(draft.is_partly_unread for draft in drafts)
    for draft in drafts:
        draft.has_unread_words |= is_partly_unread and draft.tool.writes
        draft.check_amounts()
    return drafts


def _add_note(message: str, draft: Draft, tokens: Sequence[Token]) -> None:
    """The note to the buyer runs to the end of the message, so an afterthought must not get lost in it."""
    quoted = find(tokens, Role.QUOTED)
    words = trim(tokens[:quoted], (Role.BREAK, Role.COLON), ())
    if words and words[0].has(Role.VERBATIM):
        words, afterthought = words[:1], words[1:]
        draft.has_unread_words |= not all(word.has(Role.BREAK, *COURTESY) for word in afterthought)
    else:
        afterthought = [word for clause in split(words)[1:] for word in clause.words]
    if any_has(afterthought, Role.RETRACTION) or at(afterthought, len(afterthought) - 1).has(Role.NEGATION, Role.NO):
        raise Refused(Refusal.NEGATED)
    draft.note = as_typed(message, words) if words and Slot.NOTE in draft.tool.takes else None
    is_doubtful = mood.is_unsettling(words) or at(words, len(words) - 1).has(Role.NEGATION, Role.NO)
    draft.has_unread_words |= not draft.note or quoted is not None or is_doubtful


class _Message:
    def __init__(self, message: str, clauses: list[Clause], answering: Tool | None) -> None:
        self.message = message
        self.clauses = clauses
        self.answering = answering
        self.is_request = any(clause.has(Role.REQUEST) for clause in clauses)
        self.done: list[Draft] = []
        self.reason: list[Token] = []  # the latest draft's, while further clauses can extend it
        self.is_reported = False
        self.is_corrected = False

    def drafts(self) -> list[Draft]:
        if self.answering:
            self.done.append(Draft(self.answering))
        for clause in self.clauses[0 if self.answering else self._begin() :]:
            self._add(clause)
        self._close_reason()
        self._name_the_person()
        if self.clauses and Role.THEN in self.clauses[-1].closed_by:
            self.done[-1].has_unread_words = True  # With nothing after it, "بعدين" is "later".
        return self.done

    def _name_the_person(self) -> None:
        draft = self.done[0]
        if self.answering or len(self.clauses) != 2 or draft.names_a_target or Slot.SEARCH not in draft.tool.takes:
            return
        story, command = (clause.words for clause in self.clauses)
        if kinds.named_tool(command) is draft.tool and (name := implied.person_meant(self.message, story, command)):
            draft.search.append(name)
            draft.has_unread_words = True

    def _begin(self) -> int:
        """Reads the first command and all before it, and returns how many clauses that is."""
        commands = [
            (index, tool)
            for index, clause in enumerate(self.clauses)
            if Role.BECAUSE not in clause.opened_by and (tool := kinds.named_tool(clause.words))
        ]
        if (unsaid := self._implied()) or not commands:
            words = [word for clause in self.clauses for word in clause.words]
            self.done.append(unsaid or implied.without_a_verb(self.message, words))
            return len(self.clauses)
        first, tool = next((found for found in commands if not kinds.is_narrative(self.clauses[found[0]])), commands[0])
        self.done.append(Draft(tool))
        for index, clause in enumerate(self.clauses[:first]):
            if kinds.introduces_speech(clause, just_before_command=index == first - 1):
                raise Refused(Refusal.NOT_AN_INSTRUCTION)
            self._add_verbless(clause, leading=True)
        draft = self._command(self.clauses[first], tool)
        if not tool.writes and draft.has_unread_words and not draft.ids:
            raise Refused(Refusal.NOT_UNDERSTOOD)
        self.done[-1].absorb(draft)
        return first + 1

    def _implied(self) -> Draft | None:
        """A message of one clause that asks for something other than what its verb says, or has none."""
        if len(self.clauses) != 1:
            return None
        (clause,) = self.clauses
        is_an_order = not (clause.closed_by | clause.opened_by) - {Role.AND, Role.BREAK}
        more = (
            implied.one_more(self.message, clause.words) if is_an_order and not kinds.named_tool(clause.words) else None
        )
        return more or implied.whether_paid(self.message, clause.words)

    def _add(self, clause: Clause) -> None:
        tool = None if Role.BECAUSE in clause.opened_by else kinds.named_tool(clause.words)
        self.is_corrected |= clause.has(Role.OR, Role.CORRECTION, Role.NO)
        if self.is_reported:
            self._add_aside(clause, leading=False)
        elif tool and kinds.is_further_command(clause):
            self._follow(self._command(clause, tool))
        else:
            self._add_verbless(clause, leading=False)
        self.is_reported |= kinds.introduces_speech(clause)

    def _command(self, clause: Clause, tool: Tool) -> Draft:
        verb = main_verb(clause.words) or 0
        parts = _parts(clause, tool, verb + 1)
        if not tool.writes:
            mood.check_not_negated(parts.words[:verb], verb)
            return self._filled(tool, parts, verb)
        mood.check_instruction(parts.words, verb)
        is_asked_for = self.is_request or clause.has(Role.INTENT)
        is_question = Role.QUESTION_MARK in clause.closed_by and not self.is_request
        if is_question or (kinds.is_determined(clause.words, verb) and not is_asked_for):
            raise Refused(Refusal.NOT_AN_INSTRUCTION)
        draft = self._filled(tool, parts, verb)
        # "Refund of $20 never arrived" may be news, and not a command with its reason.
        draft.has_unread_words |= (
            bool(parts.reason) and not parts.introduced and kinds.may_be_a_noun(clause.words, verb)
        )
        return draft

    def _filled(self, tool: Tool, parts: Parts, verb: int = -1) -> Draft:
        draft = fill(self.message, tool, parts.words, verb, answering=bool(self.answering))
        if reason := parts.reason:
            if not is_plain_reason(reason, marked=parts.introduced):
                mood.check_aside(reason, marked=parts.introduced, leading=False)
                draft.has_unread_words = True
            draft.has_unread_words |= reason[0].has(Role.AUXILIARY) or any_has(reason, Role.ID)
            draft.has_other_amounts |= mood.holds_an_amount(reason)
            draft.needs_arithmetic |= reason[0].has(Role.ARITHMETIC)
            draft.reason = self._text(reason)
        return draft

    def _follow(self, draft: Draft) -> None:
        """Adds a further command, unless it repeats, corrects or completes one that is already there."""
        self._close_reason()
        latest = self.done[-1]
        for earlier in self.done:
            is_same = not earlier.differs_from(draft) and (draft.names_a_target or earlier is latest)
            if earlier.tool is draft.tool and (is_same or (self.is_corrected and earlier is latest)):
                earlier.absorb(draft)
                earlier.has_alternatives = True
                return
        if len(self.done) == MOST_COMMANDS:
            raise Refused(Refusal.NOT_UNDERSTOOD)
        draft.refers_back = Slot.ID in draft.tool.takes
        draft.has_unread_words |= self.is_corrected
        self.done.append(draft)

    def _add_verbless(self, clause: Clause, *, leading: bool) -> None:
        current = self.done[-1]
        if Role.QUESTION_MARK in clause.closed_by and current.tool.writes and not self.is_request:
            current.has_unread_words |= not clause.has(Role.GREETING)
        parts = _parts(clause, current.tool, 0)
        if not kinds.states_terms(clause, parts, current, answering=bool(self.answering)):
            self._add_aside(clause, leading=leading)
            return
        if current.tool.writes:
            mood.check_instruction(parts.words)
        draft = self._filled(current.tool, parts)
        if draft.stands_alone and current.stands_alone and not (draft.has_loose_words and not draft.ids):
            self._follow(draft)
            return
        # A term that trails a reason may be the end of that reason.
        draft.has_unread_words |= bool(self.reason) and clause.words[0].has(*TERMS)
        draft.has_unread_words |= bool(draft.description and current.description)
        draft.has_alternatives |= Role.AND in clause.opened_by
        if draft.amounts or draft.names_a_target:
            self._close_reason()
        current.absorb(draft)

    def _add_aside(self, clause: Clause, *, leading: bool) -> None:
        draft, words = self.done[-1], clause.words
        if not any(done.tool.writes for done in self.done) and not clause.has(Role.RETRACTION):
            draft.has_unread_words = True
            return
        if kinds.only_frames(clause, draft):
            draft.has_unread_words = True
            return
        marked = Role.BECAUSE in clause.opened_by
        extends = clause.opened_by == {Role.AND} and bool(self.reason or draft.reason)
        is_plain = continues_a_reason(words) if extends else is_plain_reason(words, marked=marked)
        if not is_plain:
            mood.check_aside(words, marked=marked, leading=leading)
        # "And shipping" adds to the amount, and "then tell Sam" to the work.
        adds = bool(clause.opened_by & {Role.AND, Role.THEN}) and not (extends or marked or leading)
        may_be_quoting = clause.has(Role.REPORT) or Role.COLON in clause.closed_by
        adds &= not (self.reason and is_statement(words))
        draft.has_unread_words |= adds or not is_plain or (leading and may_be_quoting)
        draft.has_unread_words |= clause.has(Role.ID) and not marked
        draft.has_other_amounts |= mood.holds_an_amount(words) and not marked
        if Role.QUOTED in clause.opened_by:
            self._close_reason()
        if marked or extends or is_plain or clause.has(Role.CAUSE) or not (leading or draft.reason):
            self.reason += words
        if leading:
            self._close_reason()

    def _close_reason(self) -> None:
        self.done[-1].reason = self.done[-1].reason or self._text(self.reason)
        self.reason = []

    def _text(self, reason: Sequence[Token]) -> str | None:
        return as_typed(self.message, trim(reason, (Role.POLITE, Role.GREETING), COURTESY)) or None


def _parts(clause: Clause, tool: Tool, start: int) -> Parts:
    has_free_text = Slot.DESCRIPTION in tool.takes or not tool.writes
    return Parts(clause.words) if has_free_text else cut_reason(clause.words, start)
