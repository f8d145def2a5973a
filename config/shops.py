"""Opening a shop and describing it, which take something from several apps."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audit import chain
from audit.chain import Actor, Personal
from config.models import Checklist
from config.starting.slugs import free_slug
from merchants.errors import Busy, Conflict
from merchants.models import Member, Shop, User
from merchants.roles import Permission, Role
from merchants.selectors import memberships
from merchants.services import add_member, create_shop
from merchants.tenancy import in_shop
from merchants.zones import known_zones
from policy.services import change_time_zone, start_with_standard_policy

# Each shop costs the host a share of the workers for good.
SIGN_UPS_AN_HOUR = 20
SHOPS_A_DAY_FOR_ONE_PERSON = 3

_SIGN_UP = chain.system("sign-up")


def open_shop(*, slug: str, name: str, language: str, time_zone: str, actor: Actor) -> Shop:
    with transaction.atomic():
        shop = create_shop(slug=slug, name=name, language=language, time_zone=time_zone, actor=actor)
        with in_shop(shop):
            start_with_standard_policy(shop=shop, actor=actor)
    return shop


@transaction.atomic
def open_own_shop(*, user: User, name: str, language: str, guessed_zone: str) -> Member:
    """With its owner and its checklist."""
    time_zone = guessed_zone if guessed_zone in known_zones() else "UTC"
    try:
        shop = open_shop(slug=free_slug(name), name=name, language=language, time_zone=time_zone, actor=_SIGN_UP)
    except (IntegrityError, ValidationError):
        raise Conflict("name_taken", _("A shop of that name was opened just now. Try again.")) from None
    with in_shop(shop):
        Checklist.objects.create(shop=shop)
        return add_member(shop=shop, email=user.email, name=user.name, role=Role.OWNER, actor=_SIGN_UP)


def require_room_for_a_shop(user: User | None) -> None:
    now = timezone.now()
    theirs = user and memberships(user).filter(role=Role.OWNER, shop__created_at__gt=now - timedelta(days=1))
    recent = Shop.objects.filter(created_at__gt=now - timedelta(hours=1))
    if recent.count() >= SIGN_UPS_AN_HOUR or (theirs and len(theirs) >= SHOPS_A_DAY_FOR_ONE_PERSON):
        raise Busy("too_many_shops", _("Too many shops have been opened lately. Try again later."))


def describe_shop(*, member: Member, name: str, language: str, time_zone: str) -> None:
    """The slug stays, whatever the name becomes."""
    member.require(Permission.MANAGE)
    with chain.locked(member.shop_id):
        change_time_zone(member=member, time_zone=time_zone)
        Shop.objects.filter(pk=member.shop_id).update(name=name, language=language)
        data = {"name": Personal(name), "language": language}
        chain.record(member.shop_id, "shop.details_saved", actor=member.actor, data=data)
    member.shop.name, member.shop.language = name, language
