"""Carries out the parser's commands, one step at a time."""

from agent import phrases
from agent.dialogue import Dialogue
from agent.models import Step, Turn
from agent.offline.calls import Incomplete, Pointless, call_for, in_a_few_words, is_unfiltered
from agent.offline.targets import Undecided, offered_by_customer_text
from agent.parser import Refusal
from agent.steps import MOST_STEPS, finish, left_undone, look_up, store, went_through
from approvals.catalogue.base import NotInMirror
from paypal_gateway.connections import active_connection


def plan(turn: Turn, dialogue: Dialogue) -> None:
    reading = dialogue.reading
    if reading.refusal:
        wants_a_search = reading.refusal in {Refusal.NOT_UNDERSTOOD, Refusal.SMALL_TALK}
        found = offered_by_customer_text(dialogue, active_connection()) if wants_a_search else []
        refusal = phrases.REFUSALS[reading.refusal](currency=reading.unsupported_currency or "")
        return finish(turn, phrases.FROM_CUSTOMER_TEXT() if found else refusal, candidates=found)
    if len(reading.commands) > MOST_STEPS:
        return finish(turn, phrases.TOO_MANY(count=MOST_STEPS))

    # Nothing is proposed while the parser has a question about any part of the message.
    unclear = [number for number, command in enumerate(reading.commands) if command.question]
    steps = {step.command: step for step in dialogue.steps()}
    for number in unclear[:1] or range(len(reading.commands)):
        step = steps.get(number) or _take_step(turn, dialogue, number)
        if step is None:
            return None
        left = [later for later in range(number + 1, len(reading.commands)) if later not in steps]
        if not went_through(step, wait_for_result=number + 1 < len(reading.commands)) and left:
            return finish(turn, left_undone([in_a_few_words(dialogue, later) for later in left]))
    return finish(turn, phrases.UNFILTERED() if any(map(is_unfiltered, reading.commands)) else None)


def _take_step(turn: Turn, dialogue: Dialogue, number: int) -> Step | None:
    """None when the turn has ended in a question or an excuse instead."""
    try:
        call = call_for(dialogue, number, active_connection())
        return store(dialogue, call.tool, call.arguments, command=number)
    except Undecided as open_choice:
        finish(turn, open_choice.question, asks=True, asks_target_of=number, candidates=open_choice.candidates)
    except Incomplete as gap:
        finish(turn, gap.question, asks=True, about=gap.target or "")
    except Pointless as dead_end:
        finish(turn, dead_end.excuse)
    except NotInMirror as missing:
        finish(turn, look_up(turn, missing))
    return None
