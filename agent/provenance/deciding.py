"""The job that takes a planner's write through the one door."""

import logging
from dataclasses import replace

from django.db import Error
from django.utils import translation

from agent import jobs, phrases
from agent.dialogue import Dialogue
from agent.models import Step, Turn
from agent.parser import Refusal
from agent.provenance.matching import match
from agent.provenance.spans import is_span
from agent.provenance.tracing import trace
from agent.selectors import turns
from approvals.attaching import add_files
from approvals.catalogue import WRITE_TOOLS
from approvals.catalogue.arguments import WriteArguments
from approvals.catalogue.files import File
from approvals.decisions.proposing import Origin, propose
from approvals.models import Action, Attachment, Channel, Provenance
from approvals.states import OPEN, State
from audit import chain
from merchants.errors import Refused
from merchants.jobs.scheduling import schedule
from merchants.models import Shop
from merchants.wording import render
from policy.signals.scanner import scan

logger = logging.getLogger(__name__)


def propose_step(shop: Shop, subject: str) -> None:
    step = Step.objects.get(pk=subject)
    if step.action_id or step.problem:
        return
    turn = turns().get(pk=step.turn_id)
    with translation.override(turn.language):
        try:
            _decide(step, turn)
        except Error:
            raise
        except Exception:
            # The turn waits for this step, and the same step would fail the same way again.
            logger.exception("The decider failed on step %s.", step.pk)
            with chain.locked(shop.pk):
                Step.objects.filter(pk=step.pk, action=None).update(problem=render(phrases.BROKE()))


def _decide(step: Step, turn: Turn) -> None:
    with chain.locked(step.shop_id):
        try:
            step.action = _propose(step, Dialogue.ending_in(turn))
        except Refused as refusal:
            step.problem = str(refusal.message)
        step.save(update_fields=["action", "problem", "command"])
        schedule(jobs.PLAN, shop_id=step.shop_id, subject=str(turn.pk))


def _propose(step: Step, dialogue: Dialogue) -> Action:
    arguments: WriteArguments = WRITE_TOOLS[step.tool].parse(step.arguments)
    origin = Origin(channel=Channel.CHAT, provenance=Provenance.UNTRACED, words=dialogue.words)
    if arguments.reason and not is_span(arguments.reason, dialogue.own_words):
        # An approver reads the reason as the requester's, so a model cannot write it.
        arguments = arguments.model_copy(update={"reason": None})
    if found := match(step, arguments, dialogue):
        step.command, arguments = found.command, found.arguments
        provenance = Provenance.OWN_WORDS if found.is_exact else Provenance.TRACED
        origin = replace(origin, provenance=provenance, sources=found.sources)
    elif (sources := trace(arguments, dialogue)) is not None:
        if phrases.EARLIER() in sources.values() and (repeated := _made_before(step, arguments)):
            return repeated
        # A model has a reading of its own only where the parser has none.
        differs = step.command is None and dialogue.reading.refusal is not Refusal.NOT_UNDERSTOOD
        origin = replace(
            origin, provenance=Provenance.TRACED, sources=sources, warnings=[phrases.DIFFERS()] if differs else []
        )
    if scan(dialogue.customer_text):
        origin = replace(origin, warnings=[*origin.warnings, phrases.INSTRUCTING_TEXT()])
    proposal = propose(
        member=dialogue.turns[-1].conversation.member,
        tool_name=step.tool,
        arguments=arguments.stored(),
        idempotency_key=step.key,
        origin=origin,
    )
    if proposal.is_new:
        files = [File.read(one) for turn in dialogue.turns for one in turn.files]
        add_files(proposal.action, files[-Attachment.MOST :])
    return proposal.action


def _made_before(step: Step, arguments: WriteArguments) -> Action | None:
    """A model that goes back to an earlier message may only be repeating its call for that one."""
    standing = Step.objects.filter(
        turn__conversation=step.turn.conversation_id, tool=step.tool, action__state__in={*OPEN, State.SUCCEEDED}
    )
    return next((one.action for one in standing if one.is_the_call(step.tool, arguments)), None)
