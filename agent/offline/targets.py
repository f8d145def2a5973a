"""Which of PayPal's objects a command is about."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent import phrases
from agent.dialogue import Dialogue, bare_id
from agent.offline.mentions import mentions_before
from agent.parser import Command, Question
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
    """What "it" means. It is the operator's own word only when nothing else in the conversation could be meant."""
    fitting = [mention for mention in mentions_before(dialogue, number, connection) if mention.kind in {kind, None}]
    ids = list(dict.fromkeys(mention.paypal_id for mention in fitting))
    if len(ids) == 1:
        return Target(ids[0], phrases.THE_ONLY_ONE if any(one.is_theirs for one in fitting) else phrases.FOUND)
    latest = {mention.paypal_id for mention in fitting if mention.in_step_before}
    if len(latest) == 1:
        return Target(latest.pop(), phrases.THE_LATEST)
    if ids and kind == "capture_id":
        raise Undecided(phrases.PICK_ONE(), ids)
    raise Undecided(phrases.QUESTIONS[Question.ID]())
