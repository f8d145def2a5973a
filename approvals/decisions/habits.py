"""Holding a request against what its requester usually does with the same tool."""

from collections.abc import Sequence

from django.db.models import Max, Sum

from approvals import phrases
from approvals.models import Action, Channel, Movement, Ruling
from approvals.states import State
from merchants.money import Money
from merchants.wording import Message
from policy.evaluator import Item
from policy.signals import anomaly
from policy.signals.anomaly import Anomaly, Asked, UnusualAmount, UnusualPace


def unusual_about(action: Action, items: Sequence[Item]) -> list[Message]:
    """Found once, at the first decision, and also while the signal is off, so that a replay can try it on."""
    first: list[Message] | None = Ruling.objects.filter(action=action).values_list("unusual", flat=True).first()
    if first is not None or action.channel == Channel.SYSTEM:
        return first or []
    asked_at, whole = action.created_at, items[0].facts.get("amount")
    theirs = Action.objects.filter(
        requester=action.requester_id, tool=action.tool, connection__environment=action.connection.environment
    ).exclude(channel=Channel.SYSTEM)
    an_hour_ago = asked_at - anomaly.PACE_WINDOW
    done = theirs.filter(state=State.SUCCEEDED, created_at__range=(asked_at - anomaly.LOOKS_BACK, an_hour_ago))
    times = dict(done.order_by("-created_at").values_list("pk", "created_at")[: anomaly.MOST_HISTORY])
    if not times:
        return []
    sums = (
        Movement.objects.filter(action__in=times).values_list("action").annotate(Sum("amount_minor"), Max("currency"))
    )
    amounts = {pk: Money(minor, currency) for pk, minor, currency in sums}
    found = anomaly.anomalies(
        Asked(asked_at, whole if isinstance(whole, Money) else None),
        history=[Asked(at, amounts.get(pk)) for pk, at in times.items()],
        in_last_hour=theirs.filter(created_at__gt=an_hour_ago, created_at__lte=asked_at).exclude(pk=action.pk).count(),
        zone=action.shop.zone,
    )
    return [_in_words(one, effect=str(items[0].facts["effect"])) for one in found]


def _in_words(found: Anomaly, *, effect: str) -> Message:
    if isinstance(found, UnusualAmount):
        return phrases.UNUSUAL_AMOUNT[effect](times=found.times, usual=found.usual)
    if isinstance(found, UnusualPace):
        return phrases.UNUSUAL_PACE(count=found.count, busiest=found.busiest)
    return phrases.UNUSUAL_HOUR(time=found.time)
