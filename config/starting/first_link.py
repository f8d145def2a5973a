"""The one-time link that makes an installation's first owner. Only its hash is stored."""

import secrets

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _
from django_scopes import scopes_disabled

from config.models import FirstRunLink
from merchants.errors import NotFound
from merchants.links import hash_of
from merchants.models import Member
from merchants.roles import Role


def has_an_owner() -> bool:
    """The sample owners that a demo left behind do not count: they have no password."""
    with scopes_disabled():
        owners = Member.objects.filter(role=Role.OWNER, is_active=True)
        return owners.exclude(user__password__startswith=UNUSABLE_PASSWORD_PREFIX).exists()


def awaits_first_owner() -> bool:
    return FirstRunLink.objects.exists() and not has_an_owner()


@transaction.atomic
def renew(*, keep_others: bool = False) -> str | None:
    """A new link, unless there is an owner. `keep_others` is for a web process that may be one of several."""
    is_needed = not settings.DEMO and not has_an_owner()
    if not (is_needed and keep_others):
        FirstRunLink.objects.all().delete()
    if not is_needed:
        return None
    secret = secrets.token_urlsafe(32)
    FirstRunLink.objects.create(digest=hash_of(secret))
    return settings.PUBLIC_URL + reverse("first_run_link", args=[secret])


def is_good(digest: str) -> bool:
    return FirstRunLink.objects.filter(digest=digest).exists() and not has_an_owner()


def use_up(digest: str) -> None:
    """Call it in the transaction that makes the owner. Of two that race, one finds the rows gone."""
    digests = FirstRunLink.objects.select_for_update().order_by("digest").values_list("digest", flat=True)
    if digest not in list(digests) or has_an_owner():
        raise NotFound("link_used", _("This link no longer works"))
    FirstRunLink.objects.all().delete()
