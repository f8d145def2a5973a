"""The job that takes a planner's write through the one door."""

from dataclasses import replace
from typing import Any

from django.utils import translation

from agent import jobs, phrases
from agent.dialogue import Dialogue
from agent.models import Step
from agent.provenance.matching import match
from agent.provenance.spans import is_span
from agent.provenance.tracing import trace
from agent.selectors import turns
from approvals.catalogue import WRITE_TOOLS
from approvals.catalogue.arguments import WriteArguments
from approvals.decisions.proposing import Origin, propose
from approvals.models import Action, Channel, Provenance
from approvals.states import OPEN, State
from audit import chain
from merchants.errors import Refused
from merchants.jobs.scheduling import schedule
from merchants.models import Shop
from policy.signals.scanner import scan


def propose_step(shop: Shop, subject: str) -> None:
    step = Step.objects.get(pk=subject)
    if step.action_id or step.problem:
        return
    turn = turns().get(pk=step.turn_id)
    with translation.override(turn.language), chain.locked(shop.pk):
        try:
            step.action = _propose(step, Dialogue.ending_in(turn))
        except Refused as refusal:
            step.problem = str(refusal.message)
        step.save(update_fields=["action", "problem", "command"])
        schedule(jobs.PLAN, shop_id=shop.pk, subject=str(turn.pk))


def _propose(step: Step, dialogue: Dialogue) -> Action:
    arguments: WriteArguments = WRITE_TOOLS[step.tool].parse(step.arguments)
    origin = Origin(channel=Channel.CHAT, provenance=Provenance.UNTRACED, words=dialogue.words)
    reason = arguments.reason if arguments.reason and is_span(arguments.reason, dialogue.own_words) else None
    if found := match(step, arguments, dialogue):
        # An approver reads the reason as the requester's, so a model cannot write it.
        step.command, reason = found.command, found.reason or reason
        provenance = Provenance.OWN_WORDS if found.is_exact else Provenance.TRACED
        origin = replace(origin, provenance=provenance, sources=found.sources)
    elif (sources := trace(arguments, dialogue)) is not None:
        if phrases.EARLIER() in sources.values() and (repeated := _made_before(step, arguments)):
            return repeated
        origin = replace(origin, provenance=Provenance.TRACED, sources=sources)
    if scan(dialogue.customer_text):
        origin = replace(origin, warnings=[phrases.INSTRUCTING_TEXT()])
    stored: dict[str, Any] = arguments.model_copy(update={"reason": reason}).stored()
    return propose(
        member=dialogue.turns[-1].conversation.member,
        tool_name=step.tool,
        arguments=stored,
        idempotency_key=f"{step.turn_id}:{step.number}",
        origin=origin,
    ).action


def _made_before(step: Step, arguments: WriteArguments) -> Action | None:
    """A model that goes back to an earlier message may only be repeating its call for that one."""
    standing = Step.objects.filter(
        turn__conversation=step.turn.conversation_id, tool=step.tool, action__state__in={*OPEN, State.SUCCEEDED}
    )
    return next((one.action for one in standing if one.is_the_call(step.tool, arguments)), None)
