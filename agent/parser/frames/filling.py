"""Reads the words of one command into its draft, and judges those that are no argument."""

from collections.abc import Sequence

from agent.parser import kinds, mood
from agent.parser.clauses import split
from agent.parser.drafts import Draft
from agent.parser.frames import arguments, payouts
from agent.parser.frames.heads import features
from agent.parser.frames.pieces import Cutter, Kind, Piece
from agent.parser.frames.words import clauses, gap
from agent.parser.mood import Refused
from agent.parser.reading import Refusal
from agent.parser.reasons import is_plain_reason
from agent.parser.statements import is_statement
from agent.parser.tokens import (
    AROUND_TERMS,
    COURTESY,
    GLUE,
    TERMS,
    UNITS,
    Amount,
    Role,
    Token,
    any_has,
    as_typed,
    at,
    find,
    trim,
)
from agent.parser.tools import Slot, Tool

_HARMLESS_IN_A_READ = AROUND_TERMS | {
    Role.VERB,
    Role.QUESTION,
    Role.AUXILIARY,
    Role.SPEAKER,
    Role.EXISTENCE,
    Role.CHOICE,
}
_BEFORE_A_NOUN = (Role.ARTICLE, Role.POSSESSIVE, Role.SPEAKER)
_ARGUMENTS = (*TERMS, Role.CONTACT, Role.CUE, Role.CODE, Role.EACH, Role.CALENDAR)


def fill(message: str, tool: Tool, tokens: Sequence[Token], verb: int = -1) -> Draft:
    draft = Draft(tool, is_framed=True)
    tokens = _without_reasons(message, draft, tokens, verb) if tool.writes else tokens
    pieces = Cutter(message, tool, tokens, verb).run()
    left = (payouts.place if Slot.ITEMS in tool.takes else arguments.place)(draft, pieces)
    loose = [piece for piece in pieces if piece.kind is Kind.LOOSE]
    draft.has_unread_words |= bool(left) or (tool.writes and any_has(tokens, Role.QUOTED))
    if tool.writes:
        _check_mood(tokens, verb, [piece.start for piece in loose + left])
    placed = [piece.start for piece in pieces if piece.kind is not Kind.LOOSE] or [0]
    for piece in loose:
        _judge(draft, piece, is_between=placed[0] < piece.start < placed[-1])
    draft.refers_back |= Slot.ID in tool.takes and at(tokens, verb).has(Role.PRONOUN, Role.NOTE)
    draft.has_unread_words |= draft.position is not None and bool(draft.ids or draft.search)
    if tool.writes:
        # "Payout of $18 to Sam" may be news.
        is_nominal = verb >= 0 and kinds.may_be_a_noun(tokens, verb) and not any_has(tokens, Role.REQUEST, Role.INTENT)
        draft.has_unread_words |= is_nominal or at(tokens, len(tokens) - 1).has(Role.THEN)
    return draft


def _judge(draft: Draft, piece: Piece, *, is_between: bool) -> None:
    word, tool = piece.word, draft.tool
    if word.has(Role.OR, Role.NEGATION, Role.NO) or (word.has(Role.CORRECTION) and is_between):
        draft.has_alternatives = True
        candidates = max(len(draft.candidate_ids), len(draft.candidate_amounts))
        is_asked_about = draft.batch.open_line or draft.unclear or candidates > 1
        draft.has_unread_words |= not (is_asked_about and word.has(Role.OR))
    elif word.has(Role.ARITHMETIC):
        draft.needs_arithmetic = draft.has_unread_words = True
    elif word.has(*UNITS) and tool.writes:
        _add_loose_currency(draft, piece)
    elif not tool.writes:
        is_a_filter = word.has(Role.CHOICE) and Slot.ID not in tool.takes and not word.has(Role.NOUN, Role.VERB)
        draft.has_unread_words |= is_a_filter or not word.has(*_HARMLESS_IN_A_READ, Role.WHETHER)
    elif (
        word.has(Role.VERB)
        and not word.has(*GLUE)
        and not (word.has(Role.NOUN) and (word.has(Role.CUE) or not piece.opens_a_clause))
    ):
        is_its_own = any(
            f"verb:{verb}" in {part.rstrip("!") for part in frame}
            for verb in word.meanings(Role.VERB)
            for frame in tool.frames
        )
        if not is_its_own and Slot.ITEMS in tool.takes and is_between and piece.opens_a_clause:
            raise Refused(Refusal.NOT_UNDERSTOOD)  # "... and charge B $30" must not pay B.
        draft.has_unread_words |= not is_its_own
    else:
        draft.has_unread_words |= not word.has(*AROUND_TERMS) or (
            word.has(Role.HEDGE) and not word.has(Role.NOUN, Role.LINK)
        )
    draft.has_unread_words |= Slot.ITEMS in tool.takes and "+back" in features([word])
    draft.refers_back |= word.has(Role.PRONOUN) and Slot.ID in tool.takes


def _add_loose_currency(draft: Draft, piece: Piece) -> None:
    """A currency named apart from the number, "in euros", leaves unclear any amount that is not in it."""
    currency = draft.add_loose_currency(piece.word, str(piece.value))
    draft.has_unread_words |= draft.tool.takes.isdisjoint({Slot.AMOUNT, Slot.ITEMS})
    for line in draft.batch.lines:
        line.amounts = [
            one if one.invalid or (currency and one.currency == currency) else Amount() for one in line.amounts
        ]


def _check_mood(tokens: Sequence[Token], verb: int, unplaced: Sequence[int]) -> None:
    """Refuses a write unless the words that are none of its arguments ask for it to be done now."""
    kept = {*unplaced, verb}
    words: list[Token] = []
    position = -1
    for index, token in enumerate(tokens):
        if index == verb:
            position = len(words)
            words.append(Token(token.start, token.end, token.text, {Role.VERB: ""}))
        elif index in kept and not (token.has(Role.NOUN) and token.has(Role.REPORT, Role.CONDITION)):
            is_or = token.has(Role.OR) and index > verb and not at(tokens, index + 1).has(Role.VERB, Role.ACT)
            words.append(token.without(Role.NEGATION) if is_or else token)
        elif token.has(*TERMS):
            words.append(Token(token.start, token.end, token.text, {Role.AMOUNT: ""}))
    mood.check_instruction(words, position)
    is_a_question = any_has(tokens, Role.QUESTION_MARK) and not any_has(tokens, Role.REQUEST)
    if is_a_question or (at(tokens, verb - 1).has(*_BEFORE_A_NOUN) and not any_has(tokens, Role.INTENT)):
        raise Refused(Refusal.NOT_AN_INSTRUCTION)
    lead = split(tokens[: max(verb, 0)])
    is_set_off = bool(lead) and bool(lead[-1].closed_by)
    if is_set_off and kinds.introduces_speech(lead[-1], just_before_command=True):
        raise Refused(Refusal.NOT_AN_INSTRUCTION)


def _without_reasons(message: str, draft: Draft, tokens: Sequence[Token], verb: int) -> list[Token]:
    """Takes out what follows "because", and any statement after the command. Its verb keeps its index."""
    kept = list(tokens)
    for clause in reversed([clause for clause in clauses(tokens) if clause.start > verb >= 0]):
        words = tokens[clause.start : clause.stop]
        marked = tokens[clause.start - 1].has(Role.BECAUSE)
        is_terms = any_has(words, *_ARGUMENTS) or words[0].has(Role.FOR, Role.TO, Role.CHOICE)
        is_a_name = all(word.capitalised for word in words) or tokens[clause.start - 1].has(Role.COLON)
        if not marked and (is_terms or is_a_name or not is_statement(words)):
            continue
        if not is_plain_reason(words, marked=marked):
            mood.check_aside(words, marked=marked, leading=False)
            draft.has_unread_words = True
        draft.has_unread_words |= (
            mood.holds_an_amount(words) or any_has(words, Role.ID, Role.CONTACT) or bool(draft.reason)
        )
        # A complaint is a reason for a refund, but may be one against a payout: "the work was never done".
        draft.has_unread_words |= not marked
        draft.reason = as_typed(message, trim(words, COURTESY, COURTESY)) or None
        del kept[clause.start : clause.stop]
    return kept


def dictate(message: str, draft: Draft, tokens: Sequence[Token]) -> None:
    """A dictated text runs to the end of the message, so an afterthought must not get lost in it."""
    quoted = find(tokens, Role.QUOTED)
    words = trim(tokens[:quoted], (Role.BREAK, Role.COLON), ())
    if words and words[0].has(Role.VERBATIM):
        words, later = words[:1], [word for word in words[1:] if not gap(word)]
        draft.has_unread_words |= not all(word.has(*COURTESY) for word in later)
    else:
        later = [word for clause in list(clauses(words))[1:] for word in words[clause.start : clause.stop]]
    last = at(later, len(later) - 1)
    if last.has(Role.RETRACTION, Role.NEGATION, Role.NO):
        raise Refused(Refusal.NEGATED)
    draft.has_unread_words |= quoted is not None or any_has(later, Role.RETRACTION, Role.ACT) or not draft.tool.dictated
    if draft.tool.dictated not in draft.tool.needs[:1]:
        draft.has_unread_words |= mood.is_unsettling(later) or mood.holds_an_amount(words)
    draft.has_unread_words |= any_has(words, Role.ID) and not draft.ids
    if words and draft.tool.dictated:
        draft.set(draft.tool.dictated, as_typed(message, words))
