"""Finding delegations."""

from django.db.models import QuerySet
from django.utils import timezone

from merchants.models import Delegation, Member


def delegations() -> QuerySet[Delegation]:
    people = ("delegator__user", "delegator__shop", "delegate__user", "delegate__shop")
    return Delegation.objects.select_related(*people).order_by("pk")


def running() -> QuerySet[Delegation]:
    return delegations().filter(ended_at=None, ends_at__gt=timezone.now())


def held_by(member: Member) -> Delegation | None:
    return next((one for one in running().filter(delegate=member) if one.is_honoured), None)
