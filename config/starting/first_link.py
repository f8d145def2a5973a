"""The one-time link that makes an installation's first owner. Only its hash is stored."""

import secrets

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _
from django_scopes import scopes_disabled

from audit.format import sha256
from config.models import FirstRunLink
from merchants.errors import NotFound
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
def renew() -> str | None:
    """Ends the last link. A new one, unless there is an owner."""
    FirstRunLink.objects.all().delete()
    if settings.DEMO or has_an_owner():
        return None
    secret = secrets.token_urlsafe(32)
    FirstRunLink.objects.create(digest=digest_of(secret))
    return settings.PUBLIC_URL + reverse("first_run_link", args=[secret])


def digest_of(secret: str) -> str:
    return sha256(secret.encode())


def is_good(digest: str) -> bool:
    return FirstRunLink.objects.filter(digest=digest).exists() and not has_an_owner()


def use_up(digest: str) -> None:
    """Call it in the transaction that makes the owner. Of two that race, one deletes the row."""
    deleted, _by_model = FirstRunLink.objects.filter(digest=digest).delete()
    if not deleted or has_an_owner():
        raise NotFound("link_used", _("This link no longer works"))
