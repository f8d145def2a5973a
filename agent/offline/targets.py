"""Which of PayPal's objects a command is about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from agent import phrases
from agent.dialogue import Dialogue, bare_id
from agent.models import Step
from agent.parser import Command, Question
from merchants.text import fold
from merchants.wording import Message, Phrase
from paypal_gateway.models import Connection, Order, Payment
from paypal_gateway.search import find_in_text, find_payments
from paypal_gateway.selectors import mirrored
from paypal_gateway.sync.freshness import nothing_found

MOST_CANDIDATES = 8


@dataclass(frozen=True)
class Target:
    paypal_id: str
    source: Phrase


class Undecided(Exception):
    """Only the operator can say which."""

    def __init__(self, question: Message, candidates: Sequence[str] = ()) -> None:
        super().__init__()
        self.question = question
        self.candidates = list(candidates[:MOST_CANDIDATES])


def find_target(command: Command, *, kind: str, number: int, dialogue: Dialogue, connection: Connection) -> Target:
    """`kind` is the argument's name, such as "capture_id"."""
    named = dialogue.target_named_for(number)
    if named is not None and (picked := bare_id(named)):
        return _of_kind(Target(picked, phrases.PICKED), kind, connection)
    if named is None and command.paypal_id:
        return _of_kind(Target(command.paypal_id, phrases.TYPED), kind, connection)
    if kind == "capture_id" and (query := named or command.search):
        found = capture_ids(find_payments(connection, query))
        if len(found) == 1:
            return Target(found[0], phrases.FOUND)
        raise Undecided(phrases.PICK_ONE() if found else nothing_found(connection), found)
    # A customer's text only ever offers candidates: it cannot choose, even when one payment fits.
    if kind == "capture_id" and (found := offered_by_customer_text(dialogue, connection)):
        raise Undecided(phrases.FROM_CUSTOMER_TEXT(), found)
    if command.refers_back and not dialogue.customer_text:
        return _referent(kind, number, dialogue, connection)
    raise Undecided(phrases.QUESTIONS[Question.ID]())


def offered_by_customer_text(dialogue: Dialogue, connection: Connection) -> list[str]:
    text = dialogue.customer_text
    return capture_ids(find_in_text(connection, text))[:MOST_CANDIDATES] if text else []


def capture_ids(payments: Sequence[Payment]) -> list[str]:
    return [payment.paypal_id for payment in payments]


def _of_kind(target: Target, kind: str, connection: Connection) -> Target:
    order = mirrored(Order, connection, target.paypal_id) if kind == "capture_id" else None
    return Target(order.capture_id, phrases.OF_THE_ORDER) if order and order.capture_id else target


def _referent(kind: str, number: int, dialogue: Dialogue, connection: Connection) -> Target:
    request, conversation = dialogue.turns[0], dialogue.turns[0].conversation
    steps = Step.objects.filter(turn__conversation=conversation, turn__number__lte=dialogue.turns[-1].number)
    earlier = steps.exclude(request=request, number__gte=number).select_related("action").order_by("-pk")
    said = fold(" ".join(conversation.turns.values_list("message", flat=True)))
    fitting: dict[str, bool] = {}
    in_step_before: list[str] = []
    for step in earlier:
        for paypal_id, is_theirs in _objects_of(step, kind, said, connection):
            fitting[paypal_id] = fitting.get(paypal_id, False) or is_theirs
            if step.request_id == request.pk and step.number == number - 1:
                in_step_before.append(paypal_id)
    if len(fitting) == 1:
        ((paypal_id, is_theirs),) = fitting.items()
        return Target(paypal_id, phrases.THE_ONLY_ONE if is_theirs else phrases.FOUND)
    if len(set(in_step_before)) == 1:
        return Target(in_step_before[0], phrases.THE_LATEST)
    if fitting and kind == "capture_id":
        raise Undecided(phrases.PICK_ONE(), list(fitting))
    raise Undecided(phrases.QUESTIONS[Question.ID]())


def _objects_of(step: Step, kind: str, said: str, connection: Connection) -> Iterator[tuple[str, bool]]:
    """The step's objects of this kind, and whether the operator typed, picked or created each."""
    made = (step.action.result if step.action else None) or {}
    listed = (step.result or {}).get("results", [])
    for source in (step.arguments, made, *listed):
        for name in {kind, "order_id"} if kind == "capture_id" and kind not in source else {kind}:
            if paypal_id := source.get(name):
                is_theirs = fold(paypal_id) in said or (source is made and paypal_id not in step.arguments.values())
                if name == kind:
                    yield paypal_id, is_theirs
                elif (order := mirrored(Order, connection, paypal_id)) and order.capture_id:
                    yield order.capture_id, is_theirs
