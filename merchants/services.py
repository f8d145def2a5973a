"""Making shops and members, and logging what a member was refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from zoneinfo import available_timezones

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from audit import chain
from audit.chain import Actor, Personal
from merchants.errors import Conflict, Invalid, NotAllowed
from merchants.models import Member, Shop, User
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
    """It trusts the address, so call it only for an account that is new or has signed in.

    A new person has no usable password until they set one. Someone who left and comes back keeps their past.
    """
    with chain.locked(shop.pk):
        user, is_new = User.objects.get_or_create(email=email.strip().lower(), defaults={"name": name})
        if is_new:
            user.set_unusable_password()
            user.save()
        if Member.objects.filter(user=user, is_active=True).exists():
            raise Conflict("already_a_member", _("This person is in the shop already."))
        member, _is_first_time = Member.objects.update_or_create(
            shop=shop, user=user, defaults={"role": role, "is_active": True}
        )
        data = {
            "member": str(member.pk),
            "name": Personal(user.name),
            "email": Personal(user.email),
            "role": role.value,
        }
        chain.record(shop.pk, "member.added", actor=actor, data=data)
    return member


def current(member: Member) -> Member:
    """As they stand now. Under the lock, it shows a removal that landed after the request began."""
    return Member.objects.select_related("shop", "user").get(pk=member.pk)


@contextmanager
def logging_refusals(member: Member, *, operation: str, subject: str = "") -> Iterator[None]:
    """Log a bad or forbidden request, without its content. Enter it before the lock, or the entry is rolled back."""
    try:
        yield
    except (Invalid, NotAllowed) as refusal:
        data = {"operation": operation, "code": refusal.code}
        chain.record(member.shop_id, "request.refused", actor=member.actor, subject=subject, data=data)
        raise
