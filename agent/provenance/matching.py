"""Whether a write is one of the commands that the parser itself reads, each of which counts once."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from agent import phrases
from agent.dialogue import Dialogue
from agent.models import Step
from agent.offline.calls import Call, Incomplete, Pointless, call_for
from agent.offline.targets import Undecided
from agent.parser import Command
from agent.provenance.spans import is_span
from approvals.catalogue import WRITE_TOOLS
from approvals.catalogue.arguments import WriteArguments
from approvals.catalogue.base import NotInMirror
from approvals.catalogue.terms import Kind, essence, flatten
from merchants.errors import Invalid
from merchants.wording import Message
from paypal_gateway.connections import active_connection

_OWN_WORD = {phrases.TYPED, phrases.PICKED, phrases.THE_ONLY_ONE}
_SHOP_ONLY = {"reason", "category"}  # Prose that never reaches PayPal, and that no rule reads.
_NAMES = {"name", "carrier"}  # Not any word of the message will do for these.


@dataclass(frozen=True, kw_only=True)
class Match:
    command: int
    is_exact: bool  # Otherwise the requester has to confirm it.
    sources: dict[str, Message]
    arguments: WriteArguments


def match(step: Step, arguments: WriteArguments, dialogue: Dialogue) -> Match | None:
    taken = {other.command for other in dialogue.steps() if other.pk != step.pk}
    for number, command in enumerate(dialogue.reading.commands):
        if command.tool != step.tool or number in taken:
            continue
        with suppress(Undecided, Incomplete, Pointless, NotInMirror, Invalid):
            call = call_for(dialogue, number, active_connection())
            own = WRITE_TOOLS[call.tool].parse(call.arguments)
            if essence(own) == essence(arguments) and _says_nothing_more(arguments, own, dialogue):
                return _match(number, call, own, arguments, dialogue)
    return None


def _says_nothing_more(arguments: WriteArguments, own: WriteArguments, dialogue: Dialogue) -> bool:
    """Text that goes to PayPal must be the operator's."""
    read = [term for term in flatten(own) if term.kind is Kind.PROSE]
    texts = [term for term in flatten(arguments) if term.kind is Kind.PROSE and term.name not in _SHOP_ONLY]
    if _NAMES & ({term.name for term in texts} - {term.name for term in read}):
        return False
    return all(text.value in {term.value for term in read} or is_span(text.value, dialogue.own_words) for text in texts)


def _match(number: int, call: Call, own: WriteArguments, arguments: WriteArguments, dialogue: Dialogue) -> Match:
    commands = dialogue.reading.commands
    is_pasted = _verb_and_amounts(commands[number]) not in map(
        _verb_and_amounts, dialogue.without_pasted_text().commands
    )
    sources = {
        term.path: (phrases.PASTED if is_pasted and term.kind is Kind.AMOUNT else call.sources[term.path])()
        for term in flatten(own)
        if term.path in call.sources
    }
    is_settled = not commands[number].doubts and not any(
        one.question for one in commands if one is not commands[number]
    )
    return Match(
        command=number,
        is_exact=is_settled and not is_pasted and set(call.sources.values()) <= _OWN_WORD,
        sources=sources,
        # Whatever the parser read stands, so a model cannot cut a note short, drop it, or give it to another payee.
        arguments=WRITE_TOOLS[call.tool].parse(arguments.stored() | own.stored()),
    )


def _verb_and_amounts(command: Command) -> tuple[Any, ...]:
    items = [(item.amount, item.currency) for item in command.items]
    return command.tool, command.amount, command.currency, command.share, command.rest, items
