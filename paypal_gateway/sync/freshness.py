"""How far the mirror can be trusted: the back-fill's progress, and how recent its data is."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils.translation import gettext_lazy as _

from merchants.wording import Message, phrase
from paypal_gateway.models import Connection, SyncState

HISTORY = timedelta(days=180)  # As long as PayPal allows a refund.

_NOTHING_FOUND = phrase(
    "search.nothing_found",
    _("No payment fits. {freshness} The transaction id on a buyer's receipt differs from the shop's, so try a name."),
)
_AS_OF = phrase("sync.as_of", _("PayPal's list of payments is read up to {at}; a sale can take 3 hours to appear."))
_FILLING = phrase("sync.filling", _("Past payments are still being read from PayPal: {percent}% so far."))
_NOT_READ = phrase("sync.not_read", _("PayPal's list of payments has not been read yet."))


@dataclass(frozen=True, kw_only=True)
class Progress:
    percent: int
    is_done: bool
    as_of: datetime | None  # How far PayPal's list of transactions has been read.
    problem: Message | None


def progress(connection: Connection) -> Progress:
    state = SyncState.objects.filter(connection=connection).first()
    if state is None:
        return Progress(percent=0, is_done=False, as_of=None, problem=None)
    left = max(state.searched_from - history_start(connection), timedelta(0))
    return Progress(
        percent=max(0, int(100 * (1 - left / HISTORY))),
        is_done=not left,
        as_of=state.searched_until if state.searched_until > state.searched_from else None,
        problem=state.search_problem,
    )


def history_start(connection: Connection) -> datetime:
    return connection.created_at.replace(microsecond=0) - HISTORY


def freshness(connection: Connection) -> Message:
    state = progress(connection)
    if state.problem:
        return state.problem
    if state.as_of is None:
        return _NOT_READ()
    return _AS_OF(at=state.as_of) if state.is_done else _FILLING(percent=state.percent)


def nothing_found(connection: Connection) -> Message:
    return _NOTHING_FOUND(freshness=freshness(connection))
