"""A command as a tool call, with the source of each term. Code does all the arithmetic."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.utils import timezone

from agent import phrases
from agent.dialogue import Dialogue
from agent.offline.mentions import just_shown
from agent.offline.targets import Undecided, find_target
from agent.parser import Command, Doubt, Question
from agent.steps import LISTED_IN_CHAT
from approvals.balances import balance_of
from approvals.catalogue import TOOLS, WRITE_TOOLS
from approvals.catalogue.base import NotInMirror, ReadTool
from approvals.decisions.judging import compiled
from merchants.errors import Invalid
from merchants.money import Money
from merchants.wording import Message, Phrase
from paypal_gateway.connections import active_connection
from paypal_gateway.models import Connection, Order, Payment, Refund
from policy.services import active_version

_LONGEST_LISTING = 3660


@dataclass
class Call:
    tool: str
    arguments: dict[str, Any] = field(default_factory=dict)
    sources: dict[str, Phrase] = field(default_factory=dict)

    def set(self, name: str, value: str, source: Phrase) -> None:
        self.arguments[name] = value
        self.sources[name] = source


class Incomplete(Exception):
    """The parser has a question. `target` is the payment, if that much is known."""

    def __init__(self, question: Message, target: str | None) -> None:
        super().__init__()
        self.question = question
        self.target = target


class Pointless(Exception):
    """The amount comes to nothing."""


def call_for(dialogue: Dialogue, number: int, connection: Connection) -> Call:
    """Raises Undecided, Incomplete, Pointless or NotInMirror when there is no call yet."""
    command = dialogue.reading.commands[number]
    call = Call(_tool_for(command, connection))
    fields = TOOLS[call.tool].arguments.model_fields
    kind = next((name for name in fields if name.endswith("_id")), None)
    describes_target = command.search or command.refers_back or dialogue.customer_text or command.paypal_id
    if kind and (describes_target or just_shown(dialogue) or not command.question):
        target = find_target(command, kind=kind, number=number, dialogue=dialogue, connection=connection)
        call.set(kind, target.paypal_id, target.source)
    lacks_only_its_target = command.question is Question.ID and len(dialogue.reading.commands) == 1
    if command.question and not (lacks_only_its_target and kind in call.arguments):
        question = phrases.QUESTIONS[command.question](currency=dialogue.reading.unsupported_currency or "")
        raise Incomplete(question, call.arguments.get("capture_id"))
    if "amount" in fields:
        _set_amount(call, command, connection)
    texts = {"reason": command.reason, "note_to_payer": command.note_to_payer, "description": command.description}
    texts["query"] = command.search
    call.arguments |= {name: " ".join(text.split()) for name, text in texts.items() if text and name in fields}
    if "page_size" in fields:
        call.arguments["page_size"] = LISTED_IN_CHAT
    if command.days and "start_date" in fields:
        first_day = timezone.localdate() - timedelta(days=min(command.days, _LONGEST_LISTING) - 1)
        call.arguments["start_date"] = first_day.isoformat()
    return call


def in_a_few_words(dialogue: Dialogue, number: int) -> Message:
    """A command that was not carried out, as fully as it can be said."""
    with suppress(Undecided, Incomplete, Pointless, NotInMirror, Invalid, KeyError):
        call = call_for(dialogue, number, active_connection())
        return WRITE_TOOLS[call.tool].sentence(WRITE_TOOLS[call.tool].parse(call.arguments))
    return phrases.NTH_REQUEST(number=number + 1)


def _tool_for(command: Command, connection: Connection) -> str:
    """A request to show an id does not say what kind of thing it is, but the mirror may know."""
    if command.tool == "get_capture" and command.paypal_id:
        for model, tool in ((Order, "get_order"), (Refund, "get_refund")):
            if model.objects.filter(connection=connection, paypal_id=command.paypal_id).exists():
                return tool
    return command.tool


def _set_amount(call: Call, command: Command, connection: Connection) -> None:
    def payment() -> Payment:
        return ReadTool.need(Payment, connection, call.arguments["capture_id"])

    if command.amount is not None:
        source = phrases.IN_WORDS if Doubt.AMOUNT_IN_WORDS in command.doubts else phrases.TYPED
        call.set(
            "amount", f"{command.amount:f}", phrases.ONE_OF_SEVERAL if Doubt.OTHER_AMOUNTS in command.doubts else source
        )
    else:
        whole = payment().amount
        # Rounded down, so that a share never returns more than was asked.
        amount = (
            Money(int(whole.minor * command.share), whole.currency) if command.share else balance_of(payment()).left
        )
        if not amount.minor:
            raise Pointless
        call.set("amount", amount.amount, phrases.COMPUTED)

    if command.currency and command.amount is not None:
        call.set("currency", command.currency, phrases.TYPED)
    elif "capture_id" in call.arguments:
        call.set("currency", payment().currency, phrases.OF_THE_PAYMENT)
    else:
        call.set("currency", compiled(active_version()).currencies[0], phrases.OF_THE_POLICY)
