"""API tokens. Only their hashes are kept."""

import secrets
from contextlib import suppress
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django_scopes import scopes_disabled

from audit import chain
from audit.chain import Actor, Personal
from audit.format import sha256, timestamp
from merchants.errors import Conflict
from merchants.models import Member, Token
from merchants.roles import Permission
from merchants.services import current

MOST_TOKENS = 20


def create_token(
    *, member: Member, actor: Actor, label: str = "", is_limited: bool = False, full_until: datetime | None = None
) -> str:
    """Returns the token, which is never seen again. It is random enough that a fast hash protects it."""
    secret = f"tg_{secrets.token_urlsafe(32)}"
    with chain.locked(member.shop_id):
        token = Token.objects.create(
            shop=member.shop,
            member=member,
            hash=sha256(secret.encode()),
            label=label,
            is_limited=is_limited,
            full_until=full_until,
        )
        powers = {"limited": is_limited, "full_until": full_until and timestamp(full_until)}
        chain.record(member.shop_id, "token.created", actor=actor, data=_for_the_log(token) | powers)
    return secret


def revoke_tokens(tokens: QuerySet[Token], *, shop_id: str, actor: Actor) -> None:
    with chain.locked(shop_id):
        for token in tokens.filter(revoked_at=None).select_related("member__user").order_by("pk"):
            token.revoked_at = timezone.now()
            token.save(update_fields=["revoked_at"])
            chain.record(shop_id, "token.revoked", actor=actor, data=_for_the_log(token))


def set_powers(*, token: Token, full_until: datetime | None, actor: Actor) -> None:
    """Give a limited token all of its holder's powers until then or, with None, take them back."""
    with chain.locked(token.shop_id):
        if not Token.objects.filter(pk=token.pk, is_limited=True, revoked_at=None).update(full_until=full_until):
            raise Conflict("wrong_state", _("This token cannot be changed. Make a new one."))
        data = _for_the_log(token) | {"full_until": full_until and timestamp(full_until)}
        chain.record(token.shop_id, "token.empowered" if full_until else "token.limited", actor=actor, data=data)


def create_own_token(*, member: Member, label: str, full_until: datetime | None) -> str:
    """The kind that a person makes in the pages."""
    with chain.locked(member.shop_id):
        current(member).require(Permission.READ)
        if Token.objects.filter(member=member, revoked_at=None).count() >= MOST_TOKENS:
            raise Conflict("too_many_tokens", _("You have too many tokens. Revoke one that you no longer use."))
        return create_token(member=member, actor=member.actor, label=label, is_limited=True, full_until=full_until)


def token_with(secret: str) -> Token | None:
    """It runs before any shop is known, and so looks across shops."""
    with scopes_disabled(), suppress(Token.DoesNotExist):
        good = Token.objects.filter(revoked_at=None, member__is_active=True, member__user__is_active=True)
        found = good.select_related("member__shop", "member__user", "member__agent")
        return found.get(hash=sha256(secret.encode()))
    return None


def _for_the_log(token: Token) -> dict[str, object]:
    return {"token": str(token.pk), "member": str(token.member_id), "name": Personal(token.member.name)}
