"""The overview: how the last weeks went, and what is coming."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby
from statistics import median_low

from babel.dates import format_timedelta
from django.db.models import Count, Max, Min, OuterRef, Q, QuerySet, Subquery, Sum
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from approvals.catalogue.figures import midnight
from approvals.models import Action, Channel, Movement, Ruling, Signoff
from approvals.reports.accounts import Account
from approvals.reports.charts import Bar, share
from approvals.reports.outflow import Outflow, outflow
from merchants.models import Member
from merchants.money import Money
from merchants.roles import Permission
from merchants.wording import readers_locale, show_time
from paypal_gateway.models import Dispute
from policy.language import Decision

DAYS = 30
_WAITS = (timedelta(minutes=5), timedelta(hours=1), timedelta(hours=4), timedelta(days=1))
_TIME_TO_ANSWER = timedelta(days=20)
_SOON = timedelta(days=3)
_MINUTE = timedelta(minutes=1)


@dataclass(frozen=True, kw_only=True)
class Overview:
    is_own: bool  # Of requests, it counts only the reader's.
    outflow: Outflow
    verdicts: list[Bar]
    waits: list[Bar]
    usual_wait: str
    refunds: dict[str, list[Bar]]  # By currency.
    disputes: list[Bar]


def overview_for(member: Member, account: Account) -> Overview:
    """Limits and disputes concern everyone. Comparing colleagues is for those who approve or keep the books."""
    days = [timezone.localdate() - timedelta(days=ago) for ago in reversed(range(DAYS))]
    start, is_own = midnight(days[0]), not (member.can(Permission.APPROVE) or member.can(Permission.EXPORT))
    actions = Action.objects.filter(connection__environment=account.environment)
    actions = actions.filter(requester=member) if is_own else actions
    asked = actions.filter(created_at__gte=start).exclude(channel=Channel.SYSTEM)
    waits = _waits(asked)
    return Overview(
        is_own=is_own,
        outflow=outflow(account, days),
        verdicts=_verdicts(asked),
        waits=_by_length(waits),
        usual_wait=_in_words(median_low(waits)) if waits else "",
        refunds=_refunds(actions, start),
        disputes=_disputes(member.shop_id),
    )


def _counted(counts: list[tuple[str, int, str]]) -> list[Bar]:
    peak = max(count for _label, count, _tone in counts)
    return [Bar(label=label, figure=n, length=share(n, peak), tone=tone) for label, n, tone in counts] if peak else []


def _verdicts(asked: QuerySet[Action]) -> list[Bar]:
    """Each request counts once, by its first verdict."""
    first = Subquery(Ruling.objects.filter(action=OuterRef("pk")).order_by("pk").values("decision")[:1])
    counts = Counter(asked.annotate(verdict=first).values_list("verdict", flat=True))
    return _counted(
        [
            (_("Allowed at once"), counts[Decision.ALLOW.value], "good"),
            (_("Needed approval"), counts[Decision.NEEDS_APPROVAL.value], "wait"),
            (_("Denied"), counts[Decision.DENY.value], "bad"),
        ]
    )


def _waits(asked: QuerySet[Action]) -> list[timedelta]:
    """From when approvers could first see a request to the approval that let it go."""
    approved = Q(signoffs__kind=Signoff.Kind.APPROVED, signoffs__stands=True)
    times = asked.filter(approvals_needed__gt=0).annotate(
        approvals=Count("signoffs", filter=approved),
        approved_at=Max("signoffs__at", filter=approved),
        confirmed_at=Min("signoffs__at", filter=Q(signoffs__kind=Signoff.Kind.CONFIRMED)),
    )
    rows = times.values_list("created_at", "confirmed_at", "approved_at", "approvals", "approvals_needed")
    return [end - (confirmed or created) for created, confirmed, end, given, needed in rows if given >= needed]


def _by_length(waits: list[timedelta]) -> list[Bar]:
    counts = Counter(bisect_right(_WAITS, wait) for wait in waits)
    labels = [_("Under 5 minutes"), _("5 minutes to an hour"), _("1 to 4 hours"), _("4 to 24 hours"), _("Over a day")]
    return _counted([(label, counts[place], "busy") for place, label in enumerate(labels)])


def _refunds(actions: QuerySet[Action], start: datetime) -> dict[str, list[Bar]]:
    sent = Movement.objects.filter(action__in=actions, effect="refund", state=Movement.State.SENT, sent_at__gte=start)
    people = sent.values("currency", "action__requester", "action__requester__user__name")
    sums = people.annotate(minor=Sum("amount_minor"), count=Count("pk")).order_by("currency", "-minor")
    by_currency = {currency: list(rows) for currency, rows in groupby(sums, key=lambda row: row["currency"])}
    return {
        currency: [
            Bar(
                label=row["action__requester__user__name"],
                figure=Money(row["minor"], currency),
                length=share(row["minor"], rows[0]["minor"]),
                detail=ngettext("{count} refund", "{count} refunds", row["count"]).format(count=row["count"]),
            )
            for row in rows
        ]
        for currency, rows in by_currency.items()
    }


def _disputes(shop_id: str) -> list[Bar]:
    """A bar is the time that is left."""
    ours = Dispute.objects.filter(connection__is_active=True).exclude(status=Dispute.CLOSED)
    bars = []
    for dispute in ours.order_by("respond_by"):
        if dispute.respond_by:
            left = dispute.respond_by - timezone.now()
            due = _("Answer by {at}") if left > timedelta(0) else _("Was due on {at}")
            bars.append(
                Bar(
                    label=due.format(at=show_time(dispute.respond_by)),
                    figure=dispute.amount,
                    length=share(left // _MINUTE, _TIME_TO_ANSWER // _MINUTE),
                    tone="bad" if left < _SOON else "wait",
                    detail=dispute.buyer_name or dispute.paypal_id,
                    url=reverse("record", args=[shop_id, "disputes", dispute.paypal_id]),
                )
            )
    return bars


def _in_words(length: timedelta) -> str:
    return format_timedelta(length, threshold=1.5, locale=readers_locale())
