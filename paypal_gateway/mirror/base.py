"""The one way in which a row of the mirror is written."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, TypeVar

from audit import chain
from merchants.jobs.scheduling import JobType, Queue, schedule
from merchants.money import Money
from paypal_gateway.mirror.erased import PLACES, keep_out
from paypal_gateway.models import Connection, Mirrored, Order, Payment
from paypal_gateway.search.index import file_payment

Row = TypeVar("Row", bound=Mirrored)

# Its subject is "<model name>:<row id>".
MIRROR_CHANGED = JobType("approvals.execution.following.follow_mirror", Queue.DECIDER, in_background=True)


def upsert(
    model: type[Row],
    connection: Connection,
    paypal_id: str,
    *,
    status: str,
    amount: Money | None = None,
    created_at: datetime | None,
    read_at: datetime,
    is_from_search: bool = False,
    current: Mapping[str, Any] | None = None,
    **details: Any,
) -> Row:
    """Sources know different details, so a blank never replaces a value, and an older read only fills blanks.

    What is `current` goes with the status: the newest read sets it, blank or not, and a change in it is news.
    A search or a list counts as older than any direct read. A row is written only when it changes.
    """
    details = {name: value for name, value in details.items() if value}
    current = {"status": status, **(current or {})}
    state = current | {"is_from_search": is_from_search}
    if amount is not None:
        state |= {"amount_minor": amount.minor, "currency": amount.currency}
    with chain.locked(connection.shop_id):
        row = model.objects.filter(connection=connection, paypal_id=paypal_id).first()
        is_new = row is None
        if row is None:
            row = model(shop_id=connection.shop_id, connection=connection, paypal_id=paypal_id)
            changes = state | details | {"created_at": created_at or read_at, "read_at": read_at}
        elif (not is_from_search, read_at) >= (not row.is_from_search, row.read_at):
            differences = {name: value for name, value in (state | details).items() if getattr(row, name) != value}
            changes = differences and differences | {"read_at": read_at}
        else:
            changes = {name: value for name, value in details.items() if not getattr(row, name)}
        if not changes:
            return row
        before = {} if is_new else {name: getattr(row, name) for name in changes}
        for name, value in changes.items():
            setattr(row, name, value)
        if model in PLACES and changes.keys() & PLACES[model].all:
            keep_out([row], before=before)
            changes = {name: value for name, value in changes.items() if is_new or getattr(row, name) != before[name]}
            if changes.keys() <= {"read_at"}:
                return row
        row.save()
        if isinstance(row, Payment):
            file_payment(row, is_new=is_new)
        if changes.keys() & current.keys() and _is_news(row, connection, is_new=is_new):
            announce(row)
    return row


def announce(row: Mirrored) -> None:
    schedule(MIRROR_CHANGED, shop_id=row.shop_id, subject=f"{row._meta.model_name}:{row.pk}")


def _is_news(row: Mirrored, connection: Connection, *, is_new: bool) -> bool:
    is_history = row.created_at < connection.created_at.replace(microsecond=0)
    if not is_new:
        return not (is_history and row.is_from_search)
    # Nothing waits on a sale that is seen for the first time.
    is_a_sale = isinstance(row, Payment) or (isinstance(row, Order) and row.status not in Order.OPEN)
    return not is_history and not is_a_sale
