"""The job that plans a turn. It stores one step at a time, and picks up from its steps when it runs again."""

import logging
from collections.abc import Sequence
from datetime import timedelta

from django.db import Error
from django.utils import timezone, translation

from agent import jobs, phrases
from agent.dialogue import Dialogue, place
from agent.models import Step, Turn
from agent.offline.calls import Call, Incomplete, Pointless, call_for
from agent.offline.targets import Undecided, offered_by_customer_text
from agent.parser import Refusal
from agent.selectors import turns
from approvals.catalogue import READ_TOOLS
from approvals.catalogue.base import NotInMirror
from approvals.reading import read
from approvals.states import State
from audit import chain
from merchants.errors import Refused
from merchants.jobs.scheduling import schedule
from merchants.models import Shop
from merchants.wording import Message
from paypal_gateway.connections import active_connection
from paypal_gateway.reads import is_looking_up, request_look_up

logger = logging.getLogger(__name__)

MOST_STEPS = 6
PATIENCE = timedelta(seconds=20)
_LOOK_AGAIN = timedelta(milliseconds=100)
_UNDER_WAY = {State.CHECKING, State.QUEUED, State.EXECUTING}


class _NotYet(Exception):
    """Another role has the next move."""


def plan(shop: Shop, subject: str) -> timedelta | None:
    turn = turns().get(pk=subject)
    if turn.status == Turn.Status.DONE:
        return None
    try:
        _begin(turn)
        with translation.override(turn.language):
            _plan(turn, Dialogue.ending_in(turn))
    except _NotYet:
        return _LOOK_AGAIN
    except Error:
        raise
    except Exception:
        # Somebody is waiting for this reply, and the same words would fail the same way again.
        logger.exception("The planner failed on turn %s.", turn.pk)
        _finish(turn, phrases.BROKE())
    return None


def _begin(turn: Turn) -> None:
    before = turn.conversation.turns.filter(number=turn.number - 1).first()
    if before and before.status == Turn.Status.RUNNING:
        raise _NotYet
    known = (turn.follows_id, turn.language)
    place(turn, after=before)
    turn.language = Dialogue.ending_in(turn).reading.language or turn.language
    if (turn.follows_id, turn.language) != known:
        with chain.locked(turn.shop_id):
            turn.save(update_fields=["follows", "names_target_of", "language"])


def _plan(turn: Turn, dialogue: Dialogue) -> None:
    reading = dialogue.reading
    if reading.refusal:
        wants_a_search = reading.refusal in {Refusal.NOT_UNDERSTOOD, Refusal.SMALL_TALK}
        found = offered_by_customer_text(dialogue, active_connection()) if wants_a_search else []
        refusal = phrases.REFUSALS[reading.refusal](currency=reading.unsupported_currency or "")
        return _finish(turn, phrases.FROM_CUSTOMER_TEXT() if found else refusal, candidates=found)
    if len(reading.commands) > MOST_STEPS:
        return _finish(turn, phrases.TOO_MANY(count=MOST_STEPS))

    # Nothing is proposed while the parser has a question about any part of the message.
    unclear = [number for number, command in enumerate(reading.commands) if command.question]
    steps = {step.number: step for step in Step.objects.filter(request=dialogue.turns[0]).select_related("action")}
    for number in unclear[:1] or range(len(reading.commands)):
        step = steps.get(number) or _take_step(turn, dialogue, number)
        if step is None:
            return None
        left = len(reading.commands) - number - 1
        if not _went_through(step, wait_for_result=bool(left)) and left:
            return _finish(turn, phrases.LEFT_UNDONE(count=left))
    return _finish(turn, None)


def _take_step(turn: Turn, dialogue: Dialogue, number: int) -> Step | None:
    """None when the turn has ended in a question or an excuse instead."""
    try:
        return _store(turn, dialogue, number, call_for(dialogue, number, active_connection()))
    except Undecided as open_choice:
        _finish(turn, open_choice.question, asks=True, asks_target_of=number, candidates=open_choice.candidates)
    except Incomplete as gap:
        _finish(turn, gap.question, asks=True, about=gap.target)
    except Pointless:
        _finish(turn, phrases.NOTHING_LEFT())
    except NotInMirror as missing:
        _finish(turn, _look_up(turn, missing))
    return None


def _store(turn: Turn, dialogue: Dialogue, number: int, call: Call) -> Step:
    step = Step(
        shop_id=turn.shop_id,
        turn=turn,
        request=dialogue.turns[0],
        number=number,
        tool=call.tool,
        arguments=call.arguments,
    )
    with chain.locked(turn.shop_id):
        if call.tool in READ_TOOLS:
            try:
                step.result = read(member=turn.conversation.member, tool_name=call.tool, arguments=call.arguments)
            except Refused as refusal:
                step.problem = str(refusal.message)
        step.save()
        if call.tool not in READ_TOOLS:
            schedule(jobs.PROPOSE, shop_id=turn.shop_id, subject=str(step.pk))
    return step


def _look_up(turn: Turn, missing: NotInMirror) -> Message:
    """Waits while the executor looks the id up. If this returns, the look-up did not help."""
    wanted = (active_connection(), missing.model, missing.paypal_id)
    with chain.locked(turn.shop_id):
        if missing.paypal_id not in turn.looked_up:
            turn.looked_up.append(missing.paypal_id)
            turn.save(update_fields=["looked_up"])
            request_look_up(*wanted)
        is_found = missing.model.objects.filter(connection=wanted[0], paypal_id=missing.paypal_id).exists()
        if not is_found and not is_looking_up(*wanted):
            return phrases.UNKNOWN_ID(id=missing.paypal_id)
    if timezone.now() - turn.created_at > PATIENCE:
        return phrases.NO_ANSWER(id=missing.paypal_id)
    raise _NotYet


def _went_through(step: Step, *, wait_for_result: bool) -> bool:
    if step.problem or step.result is not None:
        return not step.problem
    if step.action is None:
        raise _NotYet
    is_pending = step.action.state in _UNDER_WAY if wait_for_result else step.action.state == State.CHECKING
    if is_pending and timezone.now() - step.created_at < PATIENCE:
        raise _NotYet
    return step.action.state == State.SUCCEEDED


def _finish(
    turn: Turn,
    remark: Message | None,
    *,
    asks: bool = False,
    asks_target_of: int | None = None,
    candidates: Sequence[str] = (),
    about: str | None = None,
) -> None:
    with chain.locked(turn.shop_id):
        Turn.objects.filter(pk=turn.pk).update(
            status=Turn.Status.DONE,
            remark=remark,
            asks=asks,
            asks_target_of=asks_target_of,
            candidates=list(candidates),
            about=about or "",
        )
