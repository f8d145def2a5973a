"""Whose instruction a purchase is held against, and whether an owner's task is still open."""

from collections.abc import Iterator

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from approvals import states
from approvals.catalogue.base import Check
from approvals.catalogue.purchases.from_suppliers import TAKEN_BACK
from approvals.catalogue.purchases.from_wallets import REFUNDED
from approvals.models import Action, Task
from approvals.states import State
from merchants.wording import phrase
from policy.vocabulary import PURCHASE

_NOT_OPEN = phrase("check.task_not_open", _("This agent has no such task, or an owner has withdrawn it."))
_USED = phrase("check.task_used", _("Another purchase has fulfilled this task. A task is good for one."))
# A purchase that waits reserves nothing, and one that failed bought nothing.
_BOUGHT = Q(state__in=states.WORKING | {State.AWAITING_RELEASE, State.SUCCEEDED, State.REVERSED})
# Whoever undid a purchase does not want the agent to make it again.
_UNDONE = Q(state=State.FAILED, notice__message__phrase__in=[TAKEN_BACK.key, REFUNDED.key])


def task_of(action: Action) -> Task | None:
    task_id = action.arguments.get("task_id")
    return Task.objects.filter(pk=task_id, agent=action.requester_id).first() if task_id else None


def instruction_of(action: Action) -> str:
    """The owner's, where the purchase names a task. Otherwise it is only the agent's word."""
    task = task_of(action)
    return task.instruction if task else str(action.arguments["instruction"])


def fulfilments(agent_id: int) -> QuerySet[Action]:
    return Action.objects.filter(_BOUGHT | _UNDONE, requester=agent_id, tool=PURCHASE, arguments__has_key="task_id")


def task_checks(action: Action) -> Iterator[Check]:
    if "task_id" not in action.arguments:
        return
    task = task_of(action)
    if task is None or task.is_withdrawn:
        yield Check("task", False, _NOT_OPEN())
    else:
        others = fulfilments(action.requester_id).filter(arguments__task_id=str(task.pk)).exclude(pk=action.pk)
        yield Check("task", not others.exists(), _USED())
