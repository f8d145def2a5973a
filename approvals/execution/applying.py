"""Carrying out a local tool. Nothing leaves the database, so it is one transaction and is never uncertain."""

from typing import Any

from approvals.announcements import tell
from approvals.catalogue.base import LocalTool
from approvals.execution.settling import EXECUTOR
from approvals.models import Action
from approvals.selectors import every_action
from approvals.states import CANCELLABLE, State
from approvals.transitions import move


def apply(action: Action, tool: LocalTool[Any], arguments: Any) -> None:
    """The caller holds the lock and the claim."""
    move(action, State.SUCCEEDED, actor=EXECUTOR, data={"local": True}, result=tool.apply(action, arguments))
    if cancellation := tool.cancels(arguments):
        notice = {"code": cancellation.code, "message": cancellation.notice}
        for other in every_action().filter(cancellation.of, state__in=CANCELLABLE):
            move(other, State.CANCELLED, actor=EXECUTOR, data={"because_of": str(action.pk)}, notice=notice)
            tell([other.requester], cancellation.news, other)
