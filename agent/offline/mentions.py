"""PayPal's objects that have come up in a conversation, in whatever way."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from django.db.models import Q

from agent.dialogue import ANSWER_WITHIN, Dialogue, ids_typed_in
from agent.models import Step
from paypal_gateway.models import Connection, Order

_KINDS = ("capture_id", "order_id", "refund_id")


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
    mentions += (Mention(one, None) for one in sorted(typed - {mention.paypal_id for mention in mentions}))
    mentions = [replace(mention, is_theirs=mention.is_theirs or mention.paypal_id in typed) for mention in mentions]

    # A paid order stands for its payment too.
    orders = Order.objects.filter(connection=connection, paypal_id__in={mention.paypal_id for mention in mentions})
    captures = dict(orders.values_list("paypal_id", "capture_id"))
    mentions = [replace(one, kind="order_id") if one.paypal_id in captures else one for one in mentions]
    paid = (mention for mention in mentions if captures.get(mention.paypal_id))
    return [*mentions, *(replace(one, paypal_id=captures[one.paypal_id], kind="capture_id") for one in paid)]


def just_shown(dialogue: Dialogue) -> str | None:
    """The one payment that was read out in the turn before a request of one command."""
    request = dialogue.turns[0]
    if len(dialogue.reading.commands) != 1 or dialogue.customer_text:
        return None
    before = Step.objects.filter(turn__conversation=request.conversation_id, turn__number=request.number - 1)
    reads = before.filter(result__isnull=False, created_at__gt=request.created_at - ANSWER_WITHIN)
    shown = {mention.paypal_id for step in reads for mention in _in_step(step) if mention.kind == "capture_id"}
    return shown.pop() if len(shown) == 1 else None


def _in_step(step: Step) -> Iterator[Mention]:
    made = (step.action.result if step.action else None) or {}
    for source in (step.arguments, made, *(step.result or {}).get("results", [])):
        for kind in _KINDS:
            if paypal_id := source.get(kind):
                yield Mention(paypal_id, kind, is_theirs=source is made and kind not in step.arguments)
