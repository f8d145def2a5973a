"""Listing, changing and removing the people whom a shop pays."""

from datetime import datetime

from audit import chain
from audit.chain import Actor, Personal
from merchants.models import FormerAddress, Payee, Shop
from merchants.text import fold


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
