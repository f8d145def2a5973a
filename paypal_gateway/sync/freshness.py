"""How far the mirror can be trusted: the back-fill's progress, and how recent its data is."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils.translation import gettext_lazy as _

from merchants.wording import Message, phrase
from paypal_gateway.models import Connection, Cursor, Feed
from paypal_gateway.sync.scheduling import HISTORY, RECENT, history_start

_NOTHING_FOUND = phrase(
    "search.nothing_found",
    _("No payment fits. {freshness} The transaction id on a buyer's receipt differs from the shop's, so try a name."),
)
_AS_OF = phrase("sync.as_of", _("PayPal's list of payments is read up to {at}; a sale can take 3 hours to appear."))
# xgettext:no-python-format
_FILLING = phrase("sync.filling", _("Past payments are still being read from PayPal: {percent}% so far."))
_HELD_UP = phrase("sync.held_up", "{freshness} {problem}")
_NOT_READ = phrase("sync.not_read", _("PayPal's list of payments has not been read yet."))


@dataclass(frozen=True, kw_only=True)
class Progress:
    percent: int
    is_done: bool
    as_of: datetime | None  # How far PayPal's list of transactions has been read.
    problem: Message | None


@dataclass(frozen=True)
class FeedState:
    as_of: datetime | None  # None until the list has been read through once.
    problem: Message | None


def feed_state(connection: Connection, feed: Feed) -> FeedState:
    cursor = Cursor.objects.filter(connection=connection, feed=feed).first()
    if cursor is None:
        return FeedState(None, None)
    return FeedState(cursor.read_to if cursor.has_caught_up else None, cursor.problem)


def progress(connection: Connection) -> Progress:
    cursors = {cursor.feed: cursor for cursor in Cursor.objects.filter(connection=connection)}
    if not cursors:
        return Progress(percent=0, is_done=False, as_of=None, problem=None)
    history, recent, disputes = cursors[Feed.HISTORY], cursors[Feed.TRANSACTIONS], cursors[Feed.DISPUTES]
    is_done = history.has_caught_up and recent.has_caught_up and (disputes.has_caught_up or bool(disputes.problem))
    unread = history.read_to - history_start(connection) + (timedelta(0) if recent.has_caught_up else RECENT)
    return Progress(
        percent=100 if is_done else min(99, int(100 * (1 - unread / HISTORY))),
        is_done=is_done,
        as_of=recent.read_to if recent.has_caught_up else None,
        problem=recent.problem or history.problem,
    )


def freshness(connection: Connection) -> Message:
    state = progress(connection)
    if state.as_of is None:
        extent = _NOT_READ()
    else:
        extent = _AS_OF(at=state.as_of) if state.is_done else _FILLING(percent=state.percent)
    return _HELD_UP(freshness=extent, problem=state.problem) if state.problem else extent


def nothing_found(connection: Connection) -> Message:
    return _NOTHING_FOUND(freshness=freshness(connection))
