"""Finding members. The first two run before any shop is known, and so look across shops."""

from django.db.models import QuerySet
from django_scopes import scopes_disabled

from audit.format import sha256
from merchants.models import Member, Token, User
from merchants.roles import Permission


def memberships(user: User) -> QuerySet[Member]:
    with scopes_disabled():
        return Member.objects.filter(user=user, is_active=True).select_related("shop", "user").order_by("pk")


def member_with_token(secret: str) -> Member | None:
    with scopes_disabled():
        tokens = Token.objects.filter(member__is_active=True, member__user__is_active=True)
        token = tokens.select_related("member__shop", "member__user").filter(hash=sha256(secret.encode())).first()
    return token.member if token else None


def members_who_can(permission: Permission) -> list[Member]:
    members = Member.objects.select_related("shop", "user").order_by("pk")
    return [member for member in members if member.can(permission)]


def owners() -> list[Member]:
    return members_who_can(Permission.SET_POLICY)
