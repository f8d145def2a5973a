"""What stands behind a piece of news. People's words are read when it is shown, so that they stay erasable."""

from collections.abc import Iterable
from uuid import UUID

from django.urls import Resolver404, resolve

from approvals.alerts.phrases import WAS_CANCELLED
from approvals.models import Action, Signoff
from approvals.phrases import WAS_REJECTED
from approvals.selectors import every_action
from merchants.models import Notification

_ENDED_BY = {WAS_REJECTED.key: Signoff.Kind.REJECTED, WAS_CANCELLED.key: Signoff.Kind.CANCELLED}


def action_at(path: str) -> Action | None:
    action_id = _action_id(path)
    return every_action().filter(pk=action_id).first() if action_id else None


def endings_of(notifications: Iterable[Notification]) -> dict[int, Signoff]:
    """Who rejected or cancelled, with their reason, by the id of the notification that tells of it."""
    wanted = {
        one.pk: (_action_id(one.path), kind) for one in notifications if (kind := _ENDED_BY.get(one.message["phrase"]))
    }
    signoffs = Signoff.objects.filter(action__in=[action_id for action_id, _ in wanted.values() if action_id])
    found = {(one.action_id, one.kind): one for one in signoffs.select_related("member__user")}
    return {pk: found[key] for pk, key in wanted.items() if key in found}


def _action_id(path: str) -> UUID | None:
    try:
        page = resolve(path)
    except Resolver404:
        return None
    return page.kwargs["action_id"] if page.url_name == "action" else None
