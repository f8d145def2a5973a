"""Rebuilds the work from the action rows, and expires what has waited too long."""

from django.db.models import Q
from django.utils import timezone
from django_scopes import scopes_disabled

from approvals import jobs, states
from approvals.decisions.deciding import expire_if_due
from approvals.execution.executor import WATCH_SETTLED_FOR
from approvals.models import Action
from approvals.selectors import every_action
from approvals.states import State
from audit import chain
from merchants.jobs.scheduling import schedule, scheduled_subjects
from merchants.models import Shop
from merchants.tenancy import in_shop


def sweep() -> None:
    now = timezone.now()
    overdue = Q(state__in=states.EXPIRING, expires_at__lte=now)
    unfinished = Q(state__in=states.WORKING | {State.CHECKING}) | Q(
        settled_by_hand=True, moved_at__gt=now - WATCH_SETTLED_FOR
    )
    with scopes_disabled():
        shop_ids = set(Action.objects.filter(overdue | unfinished).values_list("shop_id", flat=True).distinct())
    for shop in Shop.objects.filter(pk__in=shop_ids):
        with in_shop(shop), chain.locked(shop.pk):
            for action in every_action().filter(overdue):
                expire_if_due(action)
            in_hand = scheduled_subjects(jobs.ADVANCE) | scheduled_subjects(jobs.DECIDE)
            for action_id in {
                str(pk) for pk in Action.objects.filter(unfinished).values_list("pk", flat=True)
            } - in_hand:
                schedule(jobs.ADVANCE, shop_id=shop.pk, subject=action_id)
