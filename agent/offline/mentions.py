"""PayPal's objects that have come up in a conversation, in whatever way."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Q, QuerySet

from agent.dialogue import Dialogue, ids_typed_in
from agent.models import Step
from agent.offline.records import MODELS, kinds_of
from agent.parser import Doubt
from paypal_gateway.models import Connection, Order, PayoutItem


@dataclass(frozen=True)
class Mention:
    paypal_id: str
    kind: str | None  # None for a typed id that nothing has shown the kind of.
    is_theirs: bool = False  # The operator typed, picked or created it.
    in_step_before: bool = False


def mentions_before(dialogue: Dialogue, number: int, connection: Connection) -> list[Mention]:
    """Up to this command of the dialogue, the latest first."""
    request = dialogue.turns[0]
    turns = list(request.conversation.turns.filter(number__lte=dialogue.turns[-1].number).order_by("-number"))
    # A model's own steps towards this very request cannot say what the operator meant by it.
    earlier = ~Q(request=request) | Q(command__lt=number)
    steps = Step.objects.filter(earlier, turn__in=turns).select_related("action")
    typed = {paypal_id for turn in turns for paypal_id in ids_typed_in(turn.message)}

    # The dialogue's own last turn is left out: what it offers depends on this very answer.
    mentions = [Mention(one, "capture_id") for turn in turns[1:] for one in (*turn.candidates, turn.about) if one]
    for step in steps.order_by("-pk"):
        is_step_before = step.request_id == request.pk and step.command == number - 1
        mentions += (replace(mention, in_step_before=is_step_before) for mention in _in_step(step))
    only_typed = sorted(typed - {mention.paypal_id for mention in mentions})
    kinds = kinds_of(only_typed, connection)
    mentions += (Mention(one, kinds.get(one)) for one in only_typed)
    mentions = [replace(mention, is_theirs=mention.is_theirs or mention.paypal_id in typed) for mention in mentions]

    # A paid order stands for its payment too.
    orders = Order.objects.filter(connection=connection, paypal_id__in={mention.paypal_id for mention in mentions})
    captures = dict(orders.values_list("paypal_id", "capture_id"))
    mentions = [replace(one, kind="order_id") if one.paypal_id in captures else one for one in mentions]
    paid = (mention for mention in mentions if captures.get(mention.paypal_id))
    return [*mentions, *(replace(one, paypal_id=captures[one.paypal_id], kind="capture_id") for one in paid)]


def just_shown(dialogue: Dialogue, kind: str) -> str | None:
    """The one object of this kind that the turn before a request of one command read out, made or acted on."""
    if len(dialogue.reading.commands) != 1 or dialogue.customer_text:
        return None
    (command,) = dialogue.reading.commands
    # One refund is mostly followed by another buyer's, unless the words go on with it.
    goes_on = kind != "capture_id" or command.tool != "create_refund" or command.rest or Doubt.NO_VERB in command.doubts
    shown = {
        mention.paypal_id
        for step in dialogue.steps_before
        for mention in _in_step(step)
        if mention.kind == kind and (step.result is not None or mention.is_theirs or goes_on)
    }
    return shown.pop() if len(shown) == 1 else None


def last_listed(dialogue: Dialogue, number: int, kind: str) -> list[str] | None:
    """The latest list of this kind that the operator saw or asked for, in its order."""
    for step in _reads_before(dialogue, number).filter(result__has_key="results"):
        rows = _rows_of(step)
        # A list of disputes names their payments too, but is not a list of payments. An empty one hides those before.
        if not rows or any(kind_of_row(row) == kind for row in rows):
            return [row.get(kind) or "" for row in rows]
    return None


def pointed_at(dialogue: Dialogue, number: int) -> tuple[Step, dict[str, Any]] | None:
    """The row that "show the first one" or "show it" means, whatever its kind, with the step that it came from."""
    position = dialogue.reading.commands[number].position
    if position is None:
        step = dialogue.steps_before[-1] if dialogue.steps_before and not number else None
        rows = _rows_of(step) if step else []
        return (step, rows[0]) if step and len(rows) == 1 else None
    step = _reads_before(dialogue, number).filter(result__has_key="results").first()
    rows = _rows_of(step) if step else []
    return (step, rows[position]) if step and -len(rows) <= position < len(rows) else None


def kind_of_row(row: Mapping[str, Any]) -> str | None:
    return next((kind for kind in MODELS if kind in row and row[kind] == row.get("id")), None)


def _rows_of(step: Step) -> list[dict[str, Any]]:
    document = step.result or (step.action.result if step.action else None)
    return list(document.get("results", [document])) if document else []


def _reads_before(dialogue: Dialogue, number: int) -> QuerySet[Step]:
    request = dialogue.turns[0]
    earlier = Q(turn__number__lt=request.number) | Q(request=request, command__lt=number)
    return dialogue.recent_steps().filter(earlier).order_by("-pk")


def _in_step(step: Step) -> Iterator[Mention]:
    made, read = (step.action.result if step.action else None) or {}, step.result or {}
    # Of a batch's items, only one that is unclaimed can be acted on.
    items = [*read.get("items", []), *made.get("items", [])]
    unclaimed = (item for item in items if item.get("status") == PayoutItem.UNCLAIMED)
    for source in (step.arguments, made, read, *read.get("results", []), *unclaimed):
        for kind in MODELS:
            if paypal_id := source.get(kind):
                is_made_by_them = step.action is not None and step.action.paypal_id == paypal_id
                yield Mention(paypal_id, kind, is_theirs=is_made_by_them and kind not in step.arguments)
