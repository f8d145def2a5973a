"""Instructions that an owner gives an agent, which the agent cannot rewrite."""

from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from approvals.catalogue.purchases.tasks import fulfilments
from approvals.models import Task
from audit import chain
from audit.chain import Personal
from merchants.errors import Conflict, invalid_field
from merchants.models import Agent, Member
from merchants.roles import Permission

MOST_OPEN = 100


def open_tasks(agent_id: int) -> QuerySet[Task]:
    done = [str(task_id) for task_id in purchases_by_task(agent_id)]
    return Task.objects.filter(agent=agent_id, is_withdrawn=False).exclude(pk__in=done).order_by("issued_at", "pk")


def purchases_by_task(agent_id: int) -> dict[UUID, UUID]:
    return {UUID(task_id): pk for task_id, pk in fulfilments(agent_id).values_list("arguments__task_id", "pk")}


def issue_task(*, member: Member, agent: Agent, instruction: str) -> Task:
    member.require(Permission.MANAGE)
    with chain.locked(member.shop_id):
        if not Member.objects.filter(pk=agent.pk, is_active=True).exists():
            raise Conflict("revoked", _("This agent has been revoked. Make a new one."))
        waiting = list(open_tasks(agent.pk).values_list("instruction", flat=True))
        # A second tap would otherwise buy the thing twice.
        if instruction in waiting:
            raise invalid_field("instruction", _("This agent has this very task already."))
        if len(waiting) >= MOST_OPEN:
            raise Conflict("too_many_tasks", _("This agent has too many open tasks. Withdraw some first."))
        task = Task.objects.create(shop_id=member.shop_id, agent=agent, instruction=instruction, issued_by=member)
        _record(task, "issued", member)
    return task


def withdraw_task(*, member: Member, task: Task) -> None:
    """A purchase for it that is not sent yet will be denied."""
    member.require(Permission.MANAGE)
    with chain.locked(member.shop_id):
        if Task.objects.filter(pk=task.pk, is_withdrawn=False).update(is_withdrawn=True):
            _record(task, "withdrawn", member)


def _record(task: Task, event: str, member: Member) -> None:
    data = {
        "member": str(task.agent_id),
        "name": Personal(task.agent.member.name),
        "instruction": Personal(task.instruction),
    }
    chain.record(task.shop_id, f"task.{event}", actor=member.actor, subject=str(task.pk), data=data)
