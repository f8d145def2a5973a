"""A shop's daily allowance of calls and tokens. A day is the shop's own."""

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from agent.models import Usage
from audit import chain


def used_today() -> Usage:
    return Usage.objects.filter(day=timezone.localdate()).first() or Usage(day=timezone.localdate())


def is_spent(usage: Usage) -> bool:
    return bool(usage.calls >= settings.LLM.daily_calls or usage.tokens >= settings.LLM.daily_tokens)


def take_a_call(shop_id: str) -> Usage | None:
    """Counted before it is made, so that a planner that keeps dying cannot call for free."""
    with chain.locked(shop_id):
        usage = used_today()
        if is_spent(usage):
            return None
        usage.shop_id, usage.calls = shop_id, usage.calls + 1
        usage.save()
    return usage


def add_tokens(usage: Usage, tokens: int) -> None:
    with chain.locked(usage.shop_id):
        Usage.objects.filter(pk=usage.pk).update(tokens=F("tokens") + min(tokens, settings.LLM.daily_tokens))
