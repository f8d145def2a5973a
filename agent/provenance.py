"""The second reader. In the decider, it reads the operator's words again and holds a planner's write against them."""

from typing import Any

from django.utils import translation

from agent import jobs, phrases
from agent.dialogue import Dialogue
from agent.models import Step
from agent.offline.calls import Call, Incomplete, Pointless, call_for
from agent.offline.targets import Undecided
from agent.parser import Command
from agent.selectors import turns
from approvals.catalogue.base import NotInMirror
from approvals.decisions.proposing import Origin, propose
from approvals.models import Channel, Provenance
from audit import chain
from merchants.errors import Refused
from merchants.jobs.scheduling import schedule
from merchants.models import Shop
from paypal_gateway.connections import active_connection

_OWN_WORD = {phrases.TYPED, phrases.PICKED, phrases.THE_ONLY_ONE}


def propose_step(shop: Shop, subject: str) -> None:
    step = Step.objects.get(pk=subject)
    if step.action_id or step.problem:
        return
    turn = turns().get(pk=step.turn_id)
    with translation.override(turn.language), chain.locked(shop.pk):
        try:
            step.action = propose(
                member=turn.conversation.member,
                tool_name=step.tool,
                arguments=step.arguments,
                idempotency_key=f"{step.request_id}:{step.number}",
                origin=trace(step, Dialogue.ending_in(turn)),
            ).action
        except Refused as refusal:
            step.problem = str(refusal.message)
        step.save(update_fields=["action", "problem"])
        schedule(jobs.PLAN, shop_id=shop.pk, subject=str(turn.pk))


def trace(step: Step, dialogue: Dialogue) -> Origin:
    call = _own_reading(step, dialogue)
    if call is None or (call.tool, call.arguments) != (step.tool, step.arguments):
        return Origin(channel=Channel.CHAT, provenance=Provenance.UNTRACED, words=dialogue.words)
    command = dialogue.reading.commands[step.number]
    is_pasted = _verb_and_amount(command) not in map(_verb_and_amount, dialogue.without_pasted_text().commands)
    if is_pasted and "amount" in call.sources:
        call.sources["amount"] = phrases.PASTED
    is_exact = not command.doubts and not is_pasted and set(call.sources.values()) <= _OWN_WORD
    return Origin(
        channel=Channel.CHAT,
        provenance=Provenance.OWN_WORDS if is_exact else Provenance.TRACED,
        words=dialogue.words,
        sources={name: source() for name, source in call.sources.items()},
    )


def _own_reading(step: Step, dialogue: Dialogue) -> Call | None:
    if step.number >= len(dialogue.reading.commands):
        return None
    try:
        return call_for(dialogue, step.number, active_connection())
    except (Undecided, Incomplete, Pointless, NotInMirror):
        return None


def _verb_and_amount(command: Command) -> tuple[Any, ...]:
    return command.tool, command.amount, command.currency, command.share, command.rest
