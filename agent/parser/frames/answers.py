"""Takes a message as the answer to a question about a framed command."""

from collections.abc import Sequence

from agent.parser.batches import Line
from agent.parser.drafts import Draft
from agent.parser.frames.arguments import check_text, place_due_date
from agent.parser.frames.filling import dictate, fill
from agent.parser.frames.requests import Request
from agent.parser.frames.words import CODED, end_of_code, gap
from agent.parser.mood import Refused
from agent.parser.reading import Question, Refusal
from agent.parser.tokens import COURTESY, GLUE, TERMS, Role, Token, any_has, as_typed, trim
from agent.parser.tools import Slot

_TEXTS = {"name", "category", Slot.DESCRIPTION}


def answer_frame(draft: Draft, request: Request, *, index: int | None) -> bool:
    """Completes the draft and returns True, unless the message is no answer to it. `index` is for "the first one"."""
    words = [word for word in request.everything if not gap(word)]
    dismisses = (Role.NO, Role.RETRACTION, Role.NEGATION)
    if any_has(words, *dismisses) and all(word.has(*dismisses, *GLUE) for word in words):
        raise Refused(Refusal.NEGATED)
    need = draft.open_slots[0]
    name = need.partition("|")[0]
    if choice := _choice_of(name, words):
        draft.unclear = [other for other in draft.unclear if other != name]
        draft.set(name, choice)
        return True
    is_text = name in {*_TEXTS, draft.tool.dictated}
    is_a_request = any(
        head.leads and (not is_text or any_has(words, *TERMS) or not head.tool.writes) for head in request.heads
    )
    if is_a_request or all(word.has(*COURTESY) for word in words):
        return False
    if name == Slot.ITEMS:
        return _answer_payout(draft, fill(request.message, draft.tool, request.everything), index)
    draft.unclear = [other for other in draft.unclear if other != name]
    is_answered = _take_whole(draft, name, request) or _take_terms(draft, need, request)
    draft.check_amounts()
    return is_answered


def _choice_of(name: str, words: Sequence[Token]) -> str | None:
    """An answer that is only one of the argument's choices, even if it could be a request: "refunds"."""
    meant = [word for word in words if word.has(Role.ANSWER, Role.CHOICE) or not word.has(*GLUE)]
    choices = [*meant[0].meanings(Role.ANSWER), *meant[0].meanings(Role.CHOICE)] if len(meant) == 1 else []
    return next((one.partition("=")[2] for one in choices if one.startswith(f"{name}=")), None)


def _take_whole(draft: Draft, name: str, request: Request) -> bool:
    """An answer that is nothing but the value."""
    tokens = trim(request.everything, [Role.BREAK], [Role.BREAK])
    if name == draft.tool.dictated:
        dictate(request.message, draft, request.everything)
        return name in draft.values
    if name == "due_date":
        return place_due_date(draft, [token for token in tokens if not token.has(Role.CUE)])
    if name in CODED and end_of_code(request.message, request.words, 0) == len(request.words):
        draft.set(name, as_typed(request.message, request.words))
        return True
    if (
        name not in _TEXTS
        or not tokens
        or any_has(tokens, *TERMS, Role.CONTACT, Role.QUOTED)
        or tokens[0].has(Role.CUE)
    ):
        return False
    tokens = trim(tokens, [Role.FOR, Role.REQUEST], COURTESY) or tokens
    check_text(draft, tokens)
    draft.set(name, as_typed(request.message, tokens))
    return True


def _take_terms(draft: Draft, need: str, request: Request) -> bool:
    answer = fill(request.message, draft.tool, request.everything)
    name = need.partition("|")[0]
    if name in draft.tool.addresses[1:] and draft.tool.addresses[0] in answer.values:
        answer.values[name] = answer.values.pop(draft.tool.addresses[0])
    if not (answer.mentions(need) or (need == Slot.ID and answer.refers_back)):
        return False
    if need == Slot.AMOUNT:
        same = [one for one in draft.amounts for new in answer.amounts if new.is_bare and one.value == new.value]
        answer.amounts = same if len(same) == len(answer.amounts) == 1 else answer.amounts
        draft.forget_amounts()
    if need == Slot.ID:
        draft.ids = []
    draft.absorb(answer)
    return True


def _answer_payout(draft: Draft, answer: Draft, index: int | None) -> bool:
    lines, line = draft.batch.lines, draft.batch.open_line
    if line is None:
        return False
    given = answer.batch.lines
    # After a choice among several payees and several amounts, what is left out may have been meant too.
    is_tangled = len(line.payees) > 1 and len(line.amounts) > 1
    if index is not None:
        if not _pick(line, index):
            return False
        answer.has_unread_words = False
    elif not answer.batch.open_line:
        place = next(number for number, other in enumerate(lines) if other is line)
        lines[place : place + 1] = [Line(new.amounts, new.payees, line.values | new.values) for new in given]
        is_tangled |= bool({*line.payees} - {payee for new in given for payee in new.payees}) and not line.is_a_choice
    else:
        is_tangled |= len(line.payees) > 1 and not line.is_a_choice and bool(given[0].payees)
        is_chatter = answer.has_unread_words and not given[0].amounts
        if len(given) > 1 or is_chatter or not _merge(line, given[0]):
            return False
    draft.batch.lines = [part for other in lines for part in other.spread()]
    # The question does not say which payment it is about, so with several the requester checks.
    draft.has_unread_words |= answer.has_unread_words or is_tangled or len(lines) > 1
    draft.check_amounts()
    return True


def _pick(line: Line, index: int) -> bool:
    if line.question is Question.WHICH_PAYEE and index < len(line.payees):
        line.payees = [line.payees[index]]
    elif line.question is Question.WHICH_AMOUNT and index < len(line.amounts):
        line.amounts = [line.amounts[index]]
    else:
        return False
    return True


def _merge(line: Line, answer: Line) -> bool:
    wants_a_payee = len(line.payees) != 1
    wants_an_amount = len(line.amounts) != 1 or not line.amounts[0].value or line.is_for_each or answer.is_for_each
    if (answer.payees and not wants_a_payee) or (answer.amounts and not wants_an_amount):
        return False
    if answer.amounts:
        same = [one for one in line.amounts if answer.amounts[0].is_bare and one.value == answer.amounts[0].value]
        line.amounts = same if len(same) == len(answer.amounts) == 1 else answer.amounts
    line.payees = answer.payees or line.payees
    line.is_for_each = answer.is_for_each or (line.is_for_each and not answer.amounts)
    line.values |= answer.values
    return bool(answer.payees or answer.amounts or answer.is_for_each)
