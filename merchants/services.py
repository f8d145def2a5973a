"""Shops, members and payees."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from zoneinfo import available_timezones

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from audit import chain
from audit.chain import Actor, Personal
from merchants.errors import Conflict, Invalid, NotAllowed
from merchants.models import FormerAddress, Member, Payee, Shop, User
from merchants.roles import Role
from merchants.text import fold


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


def list_payee(
    *, shop: Shop, name: str, address: str, category: str, at: datetime, actor: Actor, merchant_category_code: str = ""
) -> Payee:
    """A payee who was removed and comes back, by name or by address, keeps their past."""
    details = {"name": name, "category": category, "merchant_category_code": merchant_category_code}
    with chain.locked(shop.pk):
        payee = Payee.objects.create(shop=shop, address=address.lower(), listed_at=at, **details)
        orphans = list(FormerAddress.objects.filter(payee=None).order_by("pk"))
        names = {fold(name)} | {fold(one.name) for one in orphans if one.address == payee.address}
        if theirs := [one for one in orphans if fold(one.name) in names]:
            FormerAddress.objects.filter(pk__in=[one.pk for one in theirs]).update(payee=payee)
            if len({one.address for one in theirs} | {payee.address}) > 1:
                payee.address_changed_at = at
                payee.save()
        chain.record(shop.pk, "payee.listed", actor=actor, data=_for_the_log(payee))
    return payee


def change_payee(
    *, payee: Payee, name: str, address: str, category: str, merchant_category_code: str, at: datetime, actor: Actor
) -> None:
    with chain.locked(payee.shop_id):
        before = _for_the_log(payee)
        if address != payee.address:
            _retire_address(payee)
            payee.address, payee.address_changed_at = address, at
        payee.name, payee.category, payee.merchant_category_code = name, category, merchant_category_code
        payee.save()
        chain.record(payee.shop_id, "payee.changed", actor=actor, data=_for_the_log(payee) | {"before": before})


def unlist_payee(*, payee: Payee, actor: Actor) -> None:
    with chain.locked(payee.shop_id):
        _retire_address(payee)
        FormerAddress.objects.filter(payee=payee).update(name=payee.name)
        chain.record(payee.shop_id, "payee.removed", actor=actor, data=_for_the_log(payee))
        payee.delete()


def _retire_address(payee: Payee) -> None:
    FormerAddress.objects.create(shop_id=payee.shop_id, payee=payee, name=payee.name, address=payee.address)


def _for_the_log(payee: Payee) -> dict[str, object]:
    data = {"name": Personal(payee.name), "address": Personal(payee.address), "category": payee.category}
    return data | ({"merchant_category_code": code} if (code := payee.merchant_category_code) else {})


@contextmanager
def logging_refusals(member: Member, *, operation: str, subject: str = "") -> Iterator[None]:
    """Log a bad or forbidden request, without its content. Enter it before the lock, or the entry is rolled back."""
    try:
        yield
    except (Invalid, NotAllowed) as refusal:
        data = {"operation": operation, "code": refusal.code}
        chain.record(member.shop_id, "request.refused", actor=member.actor, subject=subject, data=data)
        raise
