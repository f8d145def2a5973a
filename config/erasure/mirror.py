"""A customer in the mirror, the books and the deliveries that wait to be verified."""

import json
from collections.abc import Iterator
from copy import copy

from config.erasure.mentions import texts_in
from config.erasure.plans import Part, Plan
from paypal_gateway.mirror.erased import PLACES, Record, clear
from paypal_gateway.models import Dispute, ErasureMark, HeldDelivery, Invoice, Mirrored, Payment, Subscription

Kind = ErasureMark.Kind
_STILL_OWED = Invoice.OPEN - {Invoice.DRAFT}
_STILL_RUNNING = {"APPROVED", Subscription.ACTIVE, Subscription.SUSPENDED}


def mentioning(plan: Plan) -> Iterator[Record]:
    """Other people's records whose words name the customer, such as the payout to a courier."""
    for model, places in PLACES.items():
        if columns := (*places.words, *places.references):
            rows = model.objects.values_list("pk", "paypal_id", *columns).iterator()
            found = [
                pk
                for pk, paypal_id, *values in rows
                if paypal_id not in plan.customer.ids and plan.customer.mentions.are_in(values)
            ]
            yield from model.objects.filter(pk__in=found)


def hold_open_records(plan: Plan, records: list[Record]) -> None:
    """A connection that was replaced is never read again, so nothing of it will ever close."""
    for record in records:
        is_open = (
            (isinstance(record, Dispute) and record.is_open)
            or (isinstance(record, Invoice) and record.status in _STILL_OWED)
            or (isinstance(record, Subscription) and record.status in _STILL_RUNNING)
        )
        if is_open and isinstance(record, Mirrored) and record.connection.is_active:
            plan.open_records.append(record)
            plan.held_ids.add(record.paypal_id)


def hold_relatives(plan: Plan) -> None:
    """A payment that waits keeps its name and address, by which the owner finds the customer again."""
    pairs = [{record.paypal_id, _parent(record)} - {""} for record in plan.customer.records]
    for _upwards_then_down in range(2):
        plan.held_ids.update(*(pair for pair in pairs if pair & plan.held_ids))


def plan_records(plan: Plan, *, others: list[Record]) -> None:
    customer = plan.customer
    # What an unfinished request made may not have been read yet, and must then match its terms.
    if customer.address and not plan.open_actions:
        roles = [Kind.BUYER] if customer.is_a_payee else [Kind.BUYER, Kind.RECEIVER]
        plan.marks |= {(role, customer.digest) for role in roles}
    for kind, records in ((Kind.RECORD, customer.records), (Kind.MENTION, others)):
        for record in records:
            if record.paypal_id not in plan.held_ids:
                plan.marks.add((kind, record.paypal_id))
                _plan_record(plan, record, ErasureMark(kind=kind, alias=customer.alias))


def plan_deliveries(plan: Plan) -> None:
    """Polling finds whatever an emptied delivery was about."""
    for delivery in HeldDelivery.objects.exclude(body=b""):
        event = json.loads(bytes(delivery.body))
        if plan.customer.mentions.are_in(event) or plan.customer.ids.intersection(texts_in(event)):
            plan.change(delivery, under=(Part.RECORDS, delivery), body=b"")


def _plan_record(plan: Plan, record: Record, mark: ErasureMark) -> None:
    """On copies, since the customer's names are read from the originals."""
    places, cleared = PLACES[type(record)], copy(record)
    clear(cleared, mark)
    values = {column: getattr(cleared, column) for column in places.all}
    for column in places.references:
        is_a_name = mark.kind == Kind.RECORD and plan.customer.mentions.make_up(values[column])
        if is_a_name or plan.customer.mentions.are_in(values[column]):
            values[column] = ""
    part = Part.PAYMENTS if isinstance(record, Payment) else Part.RECORDS
    plan.change(copy(record), under=(part, (type(record), record.paypal_id)), **values)


def _parent(record: Record) -> str:
    return str(getattr(record, PLACES[type(record)].parent, ""))
