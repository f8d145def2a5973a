"""Shops, members, payees and tokens."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from zoneinfo import available_timezones

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from audit import chain
from audit.chain import Actor, Personal
from audit.format import sha256
from merchants.errors import Invalid, NotAllowed
from merchants.models import Member, Payee, Shop, Token, User
from merchants.roles import Role


def create_shop(*, slug: str, name: str, language: str, time_zone: str, actor: Actor) -> Shop:
    if time_zone not in available_timezones():
        raise Invalid("unknown_time_zone", _("That is not a time zone. Use a name such as Asia/Riyadh."))
    if language not in dict(settings.LANGUAGES):
        raise Invalid("unknown_language", _("Tillguard does not speak that language."))
    shop = Shop(slug=slug, name=name, language=language, time_zone=time_zone)
    shop.full_clean()
    with transaction.atomic():
        shop.save(force_insert=True)
        chain.start(slug)
        data = {"name": Personal(name), "language": language, "time_zone": time_zone}
        chain.record(slug, "shop.created", actor=actor, data=data)
    return shop


def add_member(*, shop: Shop, email: str, name: str, role: Role, actor: Actor) -> Member:
    """A new person has no usable password until they set one."""
    with chain.locked(shop.pk):
        user, is_new = User.objects.get_or_create(email=email.strip().lower(), defaults={"name": name})
        if is_new:
            user.set_unusable_password()
            user.save()
        member = Member.objects.create(shop=shop, user=user, role=role)
        data = {
            "member": str(member.pk),
            "name": Personal(user.name),
            "email": Personal(user.email),
            "role": role.value,
        }
        chain.record(shop.pk, "member.added", actor=actor, data=data)
    return member


def list_payee(*, shop: Shop, name: str, address: str, category: str, at: datetime, actor: Actor) -> Payee:
    with chain.locked(shop.pk):
        payee = Payee.objects.create(shop=shop, name=name, address=address, category=category, listed_at=at)
        data = {"name": Personal(name), "address": Personal(address), "category": category}
        chain.record(shop.pk, "payee.listed", actor=actor, data=data)
    return payee


def create_token(*, member: Member, actor: Actor) -> str:
    """Returns the token, which is never seen again. It is random enough that a fast hash protects it."""
    secret = f"tg_{secrets.token_urlsafe(32)}"
    with chain.locked(member.shop_id):
        token = Token.objects.create(shop=member.shop, member=member, hash=sha256(secret.encode()))
        data = {"token": str(token.pk), "member": str(member.pk), "name": Personal(member.name)}
        chain.record(member.shop_id, "token.created", actor=actor, data=data)
    return secret


@contextmanager
def logging_refusals(member: Member, *, operation: str, subject: str = "") -> Iterator[None]:
    """Log a bad or forbidden request, without its content. Enter it before the lock, or the entry is rolled back."""
    try:
        yield
    except (Invalid, NotAllowed) as refusal:
        data = {"operation": operation, "code": refusal.code}
        chain.record(member.shop_id, "request.refused", actor=member.actor, subject=subject, data=data)
        raise
