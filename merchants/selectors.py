"""Finding people."""

from django.db.models import QuerySet
from django_scopes import scopes_disabled

from merchants.models import Member, User
from merchants.roles import Permission, Role


def memberships(user: User) -> QuerySet[Member]:
    """It runs before any shop is known, and so looks across shops."""
    with scopes_disabled():
        return people().filter(user=user, is_active=True)


def people() -> QuerySet[Member]:
    """Past members too, but no agents."""
    return Member.objects.exclude(role=Role.AGENT).select_related("shop", "user").order_by("pk")


def members_who_can(permission: Permission) -> list[Member]:
    return [member for member in people() if member.can(permission)]


def owners() -> list[Member]:
    return members_who_can(Permission.SET_POLICY)
