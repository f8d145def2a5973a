"""A command as a tool call, with the source of each term. Code does all the arithmetic."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.utils import timezone

from agent import phrases
from agent.dialogue import Dialogue
from agent.offline.mentions import just_shown, kind_of_row, pointed_at
from agent.offline.periods import days_of
from agent.offline.records import MODELS, find_payees, first_currency, kinds_of
from agent.offline.targets import Undecided, find_target
from agent.parser import Command, Doubt, Question, Refusal
from agent.steps import LISTED_IN_CHAT
from approvals.balances import balance_of
from approvals.catalogue import TOOLS, WRITE_TOOLS
from approvals.catalogue.base import NotInMirror, ReadTool
from merchants.errors import Invalid
from merchants.money import Money
from merchants.wording import Message, Phrase
from paypal_gateway.connections import active_connection
from paypal_gateway.models import Connection

_SHOWN_BY = {
    "capture_id": "get_capture",
    "order_id": "get_order",
    "refund_id": "get_refund",
    "payout_batch_id": "get_payout",
    "dispute_id": "get_dispute",
    "invoice_id": "get_invoice",
    "product_id": "show_product_details",
    "plan_id": "show_subscription_plan_details",
    "subscription_id": "show_subscription_details",
}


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
    """It cannot be done as it was said, and no answer would mend it."""

    def __init__(self, excuse: Message) -> None:
        super().__init__()
        self.excuse = excuse


def call_for(dialogue: Dialogue, number: int, connection: Connection) -> Call:
    """Raises Undecided, Incomplete, Pointless or NotInMirror when there is no call yet."""
    command = dialogue.reading.commands[number]
    if Doubt.NO_VERB in command.doubts and {step.tool for step in dialogue.steps_before} != {command.tool}:
        raise Pointless(phrases.REFUSALS[Refusal.NOT_UNDERSTOOD]())
    if shown := _showing(dialogue, number):
        return shown
    call = Call(_tool_for(command, connection))
    fields = TOOLS[call.tool].arguments.model_fields
    kind = next((name for name, field in fields.items() if name in MODELS and field.is_required()), None)
    describes_target = command.search or command.refers_back or command.paypal_id or command.position is not None
    if kind and (describes_target or dialogue.customer_text or just_shown(dialogue, kind) or not command.question):
        target = find_target(command, kind=kind, number=number, dialogue=dialogue, connection=connection)
        call.set(kind, target.paypal_id, target.source)
    lacks_only_its_target = command.question is Question.ID and len(dialogue.reading.commands) == 1
    if command.question and not (lacks_only_its_target and kind in call.arguments):
        raise Incomplete(_question(command, dialogue), call.arguments.get("capture_id"))
    if "amount" in fields:
        _set_amount(call, command, kind, connection)
    if "items" in fields:
        _set_items(call, command)
    _set_values(call, command)
    _set_days(call, command)
    return call


def in_a_few_words(dialogue: Dialogue, number: int) -> Message:
    """A command that was not carried out, as fully as it can be said."""
    with suppress(Undecided, Incomplete, Pointless, NotInMirror, Invalid, KeyError):
        call = call_for(dialogue, number, active_connection())
        return WRITE_TOOLS[call.tool].sentence(WRITE_TOOLS[call.tool].parse(call.arguments))
    return phrases.NTH_REQUEST(number=number + 1)


def _question(command: Command, dialogue: Dialogue) -> Message:
    if command.question is Question.VALUE or command.question is None:
        return phrases.MISSING.get(command.missing or "", phrases.MORE)()
    return phrases.QUESTIONS[command.question](currency=dialogue.reading.unsupported_currency or "")


def is_unfiltered(command: Command) -> bool:
    """Whether a list holds more than was asked for, because its tool lacks the filter or the words were not read."""
    if command.tool not in TOOLS or "page" not in (fields := TOOLS[command.tool].arguments.model_fields):
        return False
    lacks_days = bool(command.period or command.days) and "start_date" not in fields
    return lacks_days or bool(command.doubts or command.search or command.values.keys() - fields.keys())


def _showing(dialogue: Dialogue, number: int) -> Call | None:
    """In "show it" and "show the first one", only what is on the screen says which tool is meant."""
    command = dialogue.reading.commands[number]
    points = command.tool == "get_capture" and (command.refers_back or command.position is not None)
    found = pointed_at(dialogue, number) if points and not dialogue.naming_target_of(number) else None
    if not found:
        return None
    step, row = found
    if step.tool == "list_payees":
        raise Pointless(phrases.ALL_IN_THE_LIST())
    kind = kind_of_row(row)
    if kind not in _SHOWN_BY:
        return None
    return Call(
        "get_shipment_tracking" if step.tool == "list_shipment_tracking" else _SHOWN_BY[kind], {kind: row[kind]}
    )


def _tool_for(command: Command, connection: Connection) -> str:
    """A request to show an id does not say what kind of thing it is, but the mirror may know."""
    if command.tool == "get_capture" and command.paypal_id:
        kind = kinds_of([command.paypal_id], connection).get(command.paypal_id, "")
        return _SHOWN_BY.get(kind, command.tool)
    if command.tool not in TOOLS:
        raise Pointless(phrases.REFUSALS[Refusal.NOT_UNDERSTOOD]())
    return command.tool


def _set_amount(call: Call, command: Command, kind: str | None, connection: Connection) -> None:
    def target() -> Any:
        return ReadTool.need(MODELS[kind], connection, call.arguments[kind]) if kind else None

    if command.amount is not None:
        call.set("amount", f"{command.amount:f}", _source_of_amounts(command))
    else:
        whole = target().amount
        # Rounded down, so that a share never returns more than was asked.
        amount = Money(int(whole.minor * command.share), whole.currency) if command.share else balance_of(target()).left
        if not amount.minor:
            raise Pointless(phrases.NOTHING_LEFT())
        call.set("amount", amount.amount, phrases.COMPUTED)

    if command.currency and command.amount is not None:
        call.set("currency", command.currency, phrases.TYPED)
    elif currency := getattr(target(), "currency", ""):
        call.set("currency", currency, phrases.OF_THE_PAYMENT)
    else:
        _set_first_currency(call)


def _set_items(call: Call, command: Command) -> None:
    """The parser has made a command for each currency."""
    items: list[dict[str, Any]] = []
    call.arguments["items"] = items
    for index, item in enumerate(command.items):
        given = {"invoice_ref": item.invoice_ref, "purpose": item.purpose, "part_payment": item.part_payment}
        recipient = item.address or _payee_named(item.payee or "")
        items.append({"recipient": recipient, "amount": f"{item.amount:f}"} | _tidy(given))
        call.sources[f"items.{index}.recipient"] = phrases.TYPED if item.address else phrases.BY_NAME
        call.sources[f"items.{index}.amount"] = _source_of_amounts(command)
    typed = [item.currency for item in command.items if item.currency]
    if not typed:
        return _set_first_currency(call)
    return call.set("currency", typed[0], phrases.TYPED if len(typed) == len(items) else phrases.OF_THE_OTHERS)


def _set_values(call: Call, command: Command) -> None:
    fields = TOOLS[call.tool].arguments.model_fields
    given = {"reason": command.reason, "note_to_payer": command.note_to_payer, "description": command.description}
    values = _tidy(given | {"query": command.search} | dict(command.values))
    call.arguments |= {name: value for name, value in values.items() if name in fields}
    call.sources |= {name: phrases.TYPED for name in command.values if name in fields}
    if command.search and "address" in fields and "address" not in values:
        call.set("address", _payee_named(command.search), phrases.BY_NAME)
    if "page_size" in fields:
        call.arguments["page_size"] = LISTED_IN_CHAT


def _set_days(call: Call, command: Command) -> None:
    fields, today = TOOLS[call.tool].arguments.model_fields, timezone.localdate()
    if "start_date" in fields and (days := days_of(command, today)):
        call.arguments |= {"start_date": days[0].isoformat(), "end_date": days[1].isoformat()}
    if "due_date" in fields and command.days:
        call.set("due_date", (today + timedelta(days=command.days)).isoformat(), phrases.TYPED)


def _set_first_currency(call: Call) -> None:
    call.set("currency", first_currency(), phrases.OF_THE_POLICY)


def _source_of_amounts(command: Command) -> Phrase:
    if Doubt.OTHER_AMOUNTS in command.doubts:
        return phrases.ONE_OF_SEVERAL
    return phrases.IN_WORDS if Doubt.AMOUNT_IN_WORDS in command.doubts else phrases.TYPED


def _payee_named(words: str) -> str:
    found = find_payees(words)
    if len(found) != 1:
        raise Pointless(phrases.SEVERAL_PAYEES() if found else phrases.NO_SUCH_PAYEE())
    return found[0]


def _tidy(values: Mapping[str, str | bool | None]) -> dict[str, str | bool]:
    return {name: " ".join(one.split()) if isinstance(one, str) else one for name, one in values.items() if one}
