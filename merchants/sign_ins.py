"""Beginning and ending sign-ins, and putting what happens to a person's account in the log of each of their shops."""

import time

from django.contrib.auth import login
from django.core.cache import cache
from django.db.models import F
from django.http import HttpRequest

from audit import chain
from audit.chain import Actor, Personal
from merchants.models import Member, User
from merchants.selectors import memberships

PROVED_AT = "proved_at"
_FAILURES_LOGGED_EVERY_SECONDS = 3600


def sign_in(request: HttpRequest, user: User) -> None:
    """For someone who has just given all that their account asks for."""
    login(request, user)
    note_proof(request)
    record_everywhere(user, "person.signed_in")


def note_proof(request: HttpRequest) -> None:
    request.session[PROVED_AT] = time.time()


def record_failure(user: User, *, code: str) -> None:
    """Anyone can cause one, and the log is for ever, so only the first of each kind in an hour is kept."""
    if cache.add(f"sign-in-failed:{user.pk}:{code}", True, _FAILURES_LOGGED_EVERY_SECONDS):
        record_everywhere(user, "person.sign_in_failed", actor=chain.system("sign-in"), code=code)


def end_sign_ins(user: User) -> None:
    User.objects.filter(pk=user.pk).update(sign_ins_ended=F("sign_ins_ended") + 1)
    user.refresh_from_db(fields=["sign_ins_ended"])


def record_everywhere(user: User, event: str, *, actor: Actor | None = None, **data: object) -> None:
    """It takes each shop's lock in turn, so the caller holds none. With no `actor`, the person did it."""
    for member in memberships(user):
        chain.record(member.shop_id, event, actor=actor or member.actor, data=about(member) | data)


def about(member: Member) -> dict[str, object]:
    return {"member": str(member.pk), "name": Personal(member.name)}
