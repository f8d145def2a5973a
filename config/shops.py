"""Opening a shop, which takes something from several apps."""

from django.db import transaction

from audit.chain import Actor
from merchants.models import Shop
from merchants.services import create_shop
from merchants.tenancy import in_shop
from policy.services import start_with_standard_policy


def open_shop(*, slug: str, name: str, language: str, time_zone: str, actor: Actor) -> Shop:
    with transaction.atomic():
        shop = create_shop(slug=slug, name=name, language=language, time_zone=time_zone, actor=actor)
        with in_shop(shop):
            start_with_standard_policy(shop=shop, actor=actor)
    return shop
