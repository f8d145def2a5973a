from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from approvals.areas import areas_for
from config.sample.shops import sample_members
from config.status import status_for
from merchants.models import Member
from merchants.selectors import memberships


def frame(request: HttpRequest) -> dict[str, Any]:
    """What surrounds a page. It is lazy, because a fragment has no frame."""
    context: dict[str, Any] = {
        "languages": settings.LANGUAGES,
        "sign_up_is_open": settings.OPEN_SIGN_UP,
        "sample_members": SimpleLazyObject(sample_members) if settings.DEMO else [],
    }
    member: Member | None = getattr(request, "member", None)
    if member is None:
        return context
    return context | {
        "member": member,
        "shop": member.shop,
        "other_memberships": memberships(member.user).exclude(pk=member.pk),
        "areas": SimpleLazyObject(lambda: areas_for(member)),
        "status": SimpleLazyObject(lambda: status_for(member)),
    }
