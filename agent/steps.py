"""What both planners do with a turn: store a step, wait for what comes of it, and finish."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.utils import timezone

from agent import jobs, phrases
from agent.dialogue import Dialogue
from agent.models import Step, Turn
from approvals.catalogue import READ_TOOLS
from approvals.catalogue.base import NotInMirror
from approvals.reading import read
from approvals.states import WORKING, State
from audit import chain
from merchants.errors import Refused
from merchants.jobs.scheduling import schedule
from merchants.wording import Message
from paypal_gateway.connections import active_connection
from paypal_gateway.reads import is_looking_up, request_look_up

MOST_STEPS = 6
LISTED_IN_CHAT = 10
PATIENCE = timedelta(seconds=20)


class NotYet(Exception):
    """The job runs again after `wait`, by when another role may have made its move."""

    def __init__(self, wait: timedelta = timedelta(milliseconds=100)) -> None:
        super().__init__()
        self.wait = wait


def store(dialogue: Dialogue, tool: str, arguments: dict[str, Any], *, command: int | None = None) -> Step:
    """A read runs now, and a write goes to the decider. Raises NotInMirror."""
    turn = dialogue.turns[-1]
    step = Step(
        shop_id=turn.shop_id, turn=turn, request=dialogue.turns[0], command=command, tool=tool, arguments=arguments
    )
    with chain.locked(turn.shop_id):
        step.number = turn.steps.count()
        if tool in READ_TOOLS:
            try:
                step.result = read(member=turn.conversation.member, tool_name=tool, arguments=arguments)
            except Refused as refusal:
                step.problem = str(refusal.message)
        step.save()
        if tool not in READ_TOOLS:
            schedule(jobs.PROPOSE, shop_id=turn.shop_id, subject=str(step.pk))
    return step


def look_up(turn: Turn, missing: NotInMirror) -> Message:
    """Waits while the executor looks the id up. If this returns, the look-up did not help."""
    wanted, now = (active_connection(), missing.model, missing.paypal_id), timezone.now().timestamp()
    with chain.locked(turn.shop_id):
        if missing.paypal_id not in turn.looked_up:
            amend(turn, looked_up=turn.looked_up | {missing.paypal_id: now})
            request_look_up(*wanted)
        is_found = missing.model.objects.filter(connection=wanted[0], paypal_id=missing.paypal_id).exists()
        if not is_found and not is_looking_up(*wanted):
            return phrases.UNKNOWN_ID(id=missing.paypal_id)
    if now - turn.looked_up[missing.paypal_id] > PATIENCE.total_seconds():
        return phrases.NO_ANSWER(id=missing.paypal_id)
    raise NotYet


def went_through(step: Step, *, wait_for_result: bool = True) -> bool:
    if step.problem or step.result is not None:
        return not step.problem
    if step.action is None:
        raise NotYet
    is_pending = step.action.state == State.CHECKING or (wait_for_result and step.action.state in WORKING)
    if is_pending and timezone.now() - step.created_at < PATIENCE:
        raise NotYet
    return step.action.state == State.SUCCEEDED


def left_undone(requests: Sequence[Message]) -> Message:
    return phrases.LEFT_UNDONE(count=len(requests), requests=requests)


def amend(turn: Turn, **fields: Any) -> None:
    for name, value in fields.items():
        setattr(turn, name, value)
    with chain.locked(turn.shop_id):
        turn.save(update_fields=list(fields))


def finish(turn: Turn, remark: Message | None, **fields: Any) -> None:
    amend(turn, status=Turn.Status.DONE, remark=remark, **fields)
