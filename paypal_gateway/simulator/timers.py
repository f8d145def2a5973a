"""What PayPal does by itself when its time comes. Due timers ring before each request, and when the clock moves."""

from collections.abc import Callable
from datetime import datetime

from .call import Call
from .store import Record

Action = Callable[[Call, str], None]

_ACTIONS: dict[str, Action] = {}


class Timer(Record):
    """Belongs to no account, and `created_at` is when it is due."""

    action: str
    subject_id: str


def timed(action: Action) -> Action:
    """Lets a stored timer find its action after a restart."""
    _ACTIONS[action.__name__] = action
    return action


def set_timer(call: Call, action: Action, subject_id: str, *, due: datetime) -> None:
    name = action.__name__
    call.store.save(Timer(id=f"{name} {subject_id}", account="", created_at=due, action=name, subject_id=subject_id))


def due_timers(call: Call) -> list[Timer]:
    return call.store.find(Timer, "", until=call.now)


def ring(call: Call) -> None:
    for timer in due_timers(call):
        call.store.delete(Timer, timer.id)
        _ACTIONS[timer.action](call, timer.subject_id)
