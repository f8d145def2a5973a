"""Which of PayPal's objects a command is about."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent import phrases
from agent.dialogue import Dialogue, bare_id, by_position
from agent.models import Turn
from agent.offline.mentions import just_shown, last_listed, mentions_before
from agent.offline.records import find_records
from agent.parser import Command, Question
from approvals.catalogue import READ_TOOLS
from merchants.wording import Message, Phrase
from paypal_gateway.models import Connection, Dispute, Order, Payment, PayoutItem
from paypal_gateway.search import find_in_text, find_payments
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
    if answer := dialogue.naming_target_of(number):
        return _named_by(answer, kind, connection)
    if command.paypal_id:
        return _of_kind(Target(command.paypal_id, phrases.TYPED), kind, connection)
    if command.position is not None:
        return _at_position(command.position, kind, last_listed(dialogue, number, kind), connection)
    if command.search:
        return _search(command.search, kind, connection)
    # A customer's text only ever offers candidates: it cannot choose, even when one payment fits.
    if kind == "capture_id" and (found := offered_by_customer_text(dialogue, connection)):
        raise Undecided(phrases.FROM_CUSTOMER_TEXT(), found)
    if command.refers_back and not dialogue.customer_text:
        return _referent(kind, number, dialogue, connection)
    if shown := just_shown(dialogue, kind):
        return Target(shown, phrases.JUST_SHOWN)
    raise Undecided(phrases.QUESTIONS[Question.ID]())


def offered_by_customer_text(dialogue: Dialogue, connection: Connection) -> list[str]:
    text = dialogue.customer_text
    return _capture_ids(find_in_text(connection, text))[:MOST_CANDIDATES] if text else []


def _capture_ids(payments: Sequence[Payment]) -> list[str]:
    return [payment.paypal_id for payment in payments]


def _named_by(answer: Turn, kind: str, connection: Connection) -> Target:
    offered = answer.follows.candidates if answer.follows else []
    if picked := bare_id(answer.message):
        return _of_kind(Target(picked, phrases.PICKED), kind, connection)
    if picked := by_position(answer.message, offered):
        return Target(picked, phrases.BY_POSITION)
    return _search(answer.message, kind, connection, offered=offered)


def _at_position(position: int, kind: str, listed: list[str] | None, connection: Connection) -> Target:
    if listed is None and kind == "dispute_id":
        # With no list on the screen, the first is the one that is due first.
        tool = READ_TOOLS["list_disputes"]
        listed = [row[kind] for row in tool.run(connection, tool.parse({"open_only": True}))["results"]]
    if not listed or not -len(listed) <= position < len(listed) or not listed[position]:
        raise Undecided(phrases.QUESTIONS[Question.ID]())
    return Target(listed[position], phrases.BY_POSITION)


def _search(query: str, kind: str, connection: Connection, *, offered: Sequence[str] = ()) -> Target:
    if kind == "capture_id":
        return _search_payments(query, connection, offered=offered)
    found = find_records(kind, query, connection)
    if len(found) == 1:
        return Target(found[0], phrases.FOUND)
    raise Undecided(phrases.SEVERAL_FIT(ids=", ".join(found[:MOST_CANDIDATES])) if found else phrases.NONE_FITS())


def _search_payments(query: str, connection: Connection, *, offered: Sequence[str]) -> Target:
    found = _capture_ids(find_payments(connection, query))
    found = [capture_id for capture_id in found if capture_id in offered] or found
    if len(found) == 1:
        return Target(found[0], phrases.FOUND)
    if found or offered:
        raise Undecided(phrases.PICK_ONE(), found or offered)
    # People misremember days more often than names.
    if near := _capture_ids(find_payments(connection, query, on_any_day=True)):
        raise Undecided(phrases.OTHER_DAYS(), near)
    raise Undecided(nothing_found(connection))


def _of_kind(target: Target, kind: str, connection: Connection) -> Target:
    """People name a payment by its order, a dispute by its payment, and a payout by its batch."""
    given = target.paypal_id
    unclaimed = PayoutItem.objects.filter(payout__paypal_id=given, status=PayoutItem.UNCLAIMED)
    related = {
        "capture_id": Order.objects.filter(paypal_id=given).exclude(capture_id="").values_list("capture_id"),
        "dispute_id": Dispute.objects.filter(capture_id=given).values_list("paypal_id"),
        "payout_item_id": unclaimed.values_list("paypal_id"),
    }
    found = list(related[kind].filter(connection=connection)[:2]) if kind in related else []
    if len(found) != 1:
        return target
    return Target(found[0][0], phrases.OF_THE_ORDER if kind == "capture_id" else phrases.FOUND)


def _referent(kind: str, number: int, dialogue: Dialogue, connection: Connection) -> Target:
    """What "it" means. It is the operator's own word only when nothing else in the conversation could be meant."""
    fitting = [mention for mention in mentions_before(dialogue, number, connection) if mention.kind in {kind, None}]
    ids = list(dict.fromkeys(mention.paypal_id for mention in fitting))
    if len(ids) == 1:
        return Target(ids[0], phrases.THE_ONLY_ONE if any(one.is_theirs for one in fitting) else phrases.FOUND)
    latest = {mention.paypal_id for mention in fitting if mention.in_step_before}
    if len(latest) == 1:
        return Target(latest.pop(), phrases.THE_LATEST)
    if shown := just_shown(dialogue, kind):
        return Target(shown, phrases.JUST_SHOWN)
    if ids and kind == "capture_id":
        raise Undecided(phrases.PICK_ONE(), ids)
    raise Undecided(phrases.QUESTIONS[Question.ID]())
