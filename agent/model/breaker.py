"""The circuit breaker. All shops share the endpoint, so only its failures to answer count, and never a bad reply.

One shop's text may be what the endpoint fails on, so failures that only one shop has met stop only that shop.
"""

from datetime import timedelta

from django.conf import settings
from django.db.models import Case, F, Q, Value, When
from django.utils import timezone

from agent.models import EndpointState
from audit.format import sha256

FAILURES_TO_OPEN = 3
OPEN_FOR = timedelta(seconds=30)
# An endpoint that asks for a longer pause than this gets it from everyone, and nobody waits for it.
LONGEST_WAIT = timedelta(seconds=10)
_LONGEST_PAUSE = timedelta(hours=1)


def state() -> EndpointState:
    key = sha256(f"{settings.LLM.base_url} {settings.LLM.model}".encode())
    return EndpointState.objects.filter(pk=key).first() or EndpointState(pk=key)


def is_failing(endpoint: EndpointState, shop_id: str) -> bool:
    return bool(endpoint.failures) and endpoint.only_for in {"", shop_id}


def lets_a_call_through(endpoint: EndpointState, shop_id: str) -> bool:
    """When the pause is over, one call goes through to find out, and the others wait for it."""
    now = timezone.now()
    if endpoint.open_until is None or not is_failing(endpoint, shop_id):
        return True
    over = EndpointState.objects.filter(pk=endpoint.pk, open_until__lte=now)
    return bool(over.update(open_until=now + timedelta(seconds=settings.LLM.timeout)))


def note_answer(endpoint: EndpointState) -> None:
    EndpointState.objects.filter(pk=endpoint.pk, failures__gt=0).update(failures=0, open_until=None)


def note_failure(endpoint: EndpointState, shop_id: str, *, retry_after: timedelta) -> None:
    EndpointState.objects.bulk_create([EndpointState(pk=endpoint.pk)], ignore_conflicts=True)
    row = EndpointState.objects.filter(pk=endpoint.pk)
    only_for = Case(When(Q(failures=0) | Q(only_for=shop_id), then=Value(shop_id)), default=Value(""))
    row.update(failures=F("failures") + 1, only_for=only_for)
    if retry_after > LONGEST_WAIT:
        row.update(only_for="", open_until=timezone.now() + min(retry_after, _LONGEST_PAUSE))
    else:
        row.filter(failures__gte=FAILURES_TO_OPEN).update(open_until=timezone.now() + OPEN_FOR)
