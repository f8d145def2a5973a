"""The model's loop: ask, store the reply, run its calls, feed the results back.

A reply is stored before any of its calls runs, and each call is tied to its step in the step's own transaction. So a
planner that dies and runs again asks at most the last question twice, and proposes nothing twice.
"""

from datetime import timedelta
from typing import Any

from agent import phrases
from agent.dialogue import Dialogue
from agent.llm.errors import Filtered, Garbled, Silent
from agent.llm.messages import Reply, ToolCall
from agent.model import endings
from agent.model.asking import Unavailable, ask
from agent.model.prompt import prompt_for
from agent.model.toolbox import as_meant
from agent.models import Round, Step, Turn
from agent.steps import LISTED_IN_CHAT, MOST_STEPS, NotYet, amend, finish, look_up, store, went_through
from approvals.catalogue import TOOLS, WRITE_TOOLS
from approvals.catalogue.arguments import Arguments
from approvals.catalogue.base import NotInMirror
from audit import chain
from merchants.errors import Invalid
from merchants.services import logging_refusals

_RETRIES = 2
_FIRST_BACKOFF = timedelta(milliseconds=500)


def plan(turn: Turn, dialogue: Dialogue) -> None:
    """One call of the model at most, so that a job stays short. Raises NotYet to go on, and Unavailable."""
    if turn.planner != Turn.Planner.MODEL:
        amend(turn, planner=Turn.Planner.MODEL)
    last = turn.rounds.last()
    if last and not last.read().calls:
        return endings.after_last_word(dialogue, last.read().text)
    try:
        if last and not _run(last, dialogue):
            return endings.after_a_stop(dialogue)
    except NotInMirror as missing:
        return endings.after_a_stop(dialogue, otherwise=look_up(turn, missing))
    if max(turn.rounds.count(), turn.steps.count()) >= MOST_STEPS:
        return endings.after_a_stop(dialogue, otherwise=phrases.OUT_OF_STEPS(count=MOST_STEPS))
    return _ask(turn, dialogue)


def _ask(turn: Turn, dialogue: Dialogue) -> None:
    try:
        prompt = prompt_for(dialogue)
        reply = ask(turn.shop_id, lambda endpoint: endpoint.plan(prompt.entries, prompt.offered, known=prompt.known))
    except Filtered:
        with chain.locked(turn.shop_id):
            amend(turn, is_kept_from_model=True)
            return endings.after_a_stop(dialogue, otherwise=phrases.FILTERED())
    except Silent:
        reply = Reply()
    except Garbled:
        return endings.after_a_stop(dialogue, otherwise=phrases.GARBLED())
    except Unavailable as outage:
        if outage.retry_after is not None and turn.retries < _RETRIES:
            amend(turn, retries=turn.retries + 1)
            raise NotYet(max(outage.retry_after, _FIRST_BACKOFF * 2 ** (turn.retries - 1))) from outage
        if endings.is_all_done(dialogue):
            return finish(turn, None)
        raise
    with chain.locked(turn.shop_id):
        Round.objects.create(shop_id=turn.shop_id, turn=turn, number=turn.rounds.count(), reply=reply.model_dump())
    raise NotYet(timedelta(0))


def _run(one: Round, dialogue: Dialogue) -> bool:
    """False when the chain must stop. A call that is left with neither a step nor an error was not run."""
    has_written = False
    for call in one.read().calls:
        with chain.locked(one.shop_id):
            step = _step_for(call, one, dialogue, may_write=not has_written)
        # A tap can come before this job looks again, and must not let the model go on to the write that was asked.
        if step and (not went_through(step) or is_the_models_own(step)):
            return False
        has_written |= step is not None and step.tool in WRITE_TOOLS and step.number not in _earlier_steps(one)
    return True


def is_the_models_own(step: Step) -> bool:
    """A write that is none of the parser's commands, though it may stand for one."""
    return step.tool in WRITE_TOOLS and step.command is None


def _step_for(call: ToolCall, one: Round, dialogue: Dialogue, *, may_write: bool) -> Step | None:
    steps: list[Step] = list(one.turn.steps.select_related("action"))
    if call.id in one.errors:
        return None
    if call.id in one.steps:
        return steps[int(one.steps[call.id])]
    try:
        with logging_refusals(one.turn.conversation.member, operation="plan"):
            arguments = _arguments_of(call)
    except Invalid as refusal:
        # The model may put it right in its next step.
        one.errors[call.id] = str(refusal.message)
        one.save(update_fields=["errors"])
        return None
    # A write is never made twice. A read is, once something may have changed.
    comparable = steps if call.name in WRITE_TOOLS else _since_last_write(steps)
    step = next((step for step in comparable if step.is_the_call(call.name, arguments)), None)
    if step is None and len(steps) < MOST_STEPS and (may_write or call.name not in WRITE_TOOLS):
        step = store(dialogue, call.name, arguments.stored())
    if step:
        one.steps[call.id] = step.number
        one.save(update_fields=["steps"])
    return step


def _arguments_of(call: ToolCall) -> Arguments:
    tool = TOOLS.get(call.name)
    if tool is None:
        raise Invalid("unknown_tool", "There is no such tool.")
    paging: dict[str, Any] = {"page_size": LISTED_IN_CHAT} if "page_size" in tool.arguments.model_fields else {}
    arguments: Arguments = tool.parse(as_meant(call.arguments) | paging)
    return arguments


def _since_last_write(steps: list[Step]) -> list[Step]:
    writes = [step.number for step in steps if step.tool in WRITE_TOOLS]
    return steps[writes[-1] + 1 :] if writes else steps


def _earlier_steps(one: Round) -> set[int]:
    earlier = one.turn.rounds.filter(number__lt=one.number)
    return {number for steps in earlier.values_list("steps", flat=True) for number in steps.values()}
