"""Reading actions."""

from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from approvals.models import Action, Channel
from approvals.states import State
from merchants.errors import NotFound
from merchants.models import Member
from paypal_gateway.connections import in_this_environment

# Longer than this with no person to wait for, and something is wrong.
SLOW_AFTER = timedelta(minutes=5)
LONG_PENDING_AFTER = timedelta(hours=1)


def actions() -> QuerySet[Action]:
    """Those of the environment that the shop is in, which are all that a page or the API may show."""
    return every_action().filter(in_this_environment())


def every_action() -> QuerySet[Action]:
    """For workers, which follow what was sent whichever environment the shop has moved on to."""
    return Action.objects.select_related(
        "shop",
        "connection",
        "requester__user",
        "requester__shop",
        "requester__agent",
        "policy_version",
        "mandate_version",
    )


def fresh(action_id: UUID | str) -> Action:
    """Another shop's action is not found, just like one that does not exist."""
    return _one_of(every_action(), action_id)


def _one_of(among: QuerySet[Action], action_id: UUID | str) -> Action:
    try:
        return among.get(pk=action_id)
    except Action.DoesNotExist:
        raise NotFound("not_found", _("There is no such action.")) from None


def visible_to(member: Member) -> QuerySet[Action]:
    """An agent sees only what it asked for itself."""
    return actions().filter(requester=member).exclude(channel=Channel.SYSTEM) if member.is_agent else actions()


def seen_by(member: Member, action_id: UUID) -> Action:
    try:
        return _one_of(visible_to(member), action_id)
    except NotFound:
        if member.is_agent or not every_action().filter(pk=action_id).exists():
            raise
    raise NotFound("other_environment", _("This request belongs to a PayPal environment that the shop has left."))


def newest_first(*, member: Member, after: Action | None) -> QuerySet[Action]:
    ordered = visible_to(member).order_by("-created_at", "-pk")
    if after is None:
        return ordered
    return ordered.filter(Q(created_at__lt=after.created_at) | Q(created_at=after.created_at, pk__lt=after.pk))


def needing_attention() -> QuerySet[Action]:
    now = timezone.now()
    return actions().filter(
        Q(state__in=[State.UNCERTAIN, State.AWAITING_RELEASE])
        | Q(state__in=[State.FAILED, State.REVERSED], dismissed=False, settled_by_hand=False)
        | Q(state=State.SUCCEEDED, notice__isnull=False, dismissed=False, settled_by_hand=False)
        | Q(state=State.SUBMITTED, moved_at__lt=now - LONG_PENDING_AFTER)
        | Q(state__in=[State.CHECKING, State.QUEUED, State.EXECUTING], created_at__lt=now - SLOW_AFTER)
        & (Q(notice__isnull=False) | Q(moved_at__lt=now - SLOW_AFTER))
    )
