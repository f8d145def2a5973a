"""The lists of actions that wait for someone. Each is oldest first, so that a newcomer moves nothing."""

from collections.abc import Callable

from django.db.models import QuerySet

from approvals.models import Action
from approvals.selectors import actions, needing_attention
from approvals.states import State

SHOWN_AT_ONCE = 30

INBOXES: dict[str, Callable[[], QuerySet[Action]]] = {
    "approval": lambda: actions().filter(state=State.PENDING_APPROVAL),
    "release": lambda: actions().filter(state=State.AWAITING_RELEASE),
    "attention": needing_attention,
}


def front_of(inbox: str) -> QuerySet[Action]:
    return INBOXES[inbox]().order_by("created_at")[:SHOWN_AT_ONCE]
