"""Money out by day, and how it stands to the policy's limits. A chart has one currency."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from approvals.access import active_policy
from approvals.catalogue import TOOLS, VOCABULARY
from approvals.catalogue.figures import midnight
from approvals.decisions.spending import spent_since
from approvals.reports.accounts import Account
from approvals.reports.charts import Bar, Day, DayChart, share
from approvals.reports.statement import unguarded
from merchants.money import Money
from merchants.text import isolate
from paypal_gateway.models import Transaction
from policy.evaluator import Spent, usage
from policy.language import CalendarWindow, Limit, RollingWindow
from policy.plain.statements import sentence

_DAILY = (CalendarWindow("day"), RollingWindow(timedelta(days=1)))


@dataclass(frozen=True, kw_only=True)
class Outflow:
    charts: list[DayChart]
    allowances: list[Bar]


def outflow(account: Account, days: Sequence[date]) -> Outflow:
    now, zone, limits = timezone.now(), timezone.get_current_timezone(), active_policy().limits
    start = min([midnight(days[0]), *(limit.window.start(now, zone) for limit in limits)])
    spent = spent_since(start, environment=account.environment)
    sent = [one for one in spent if one.at and one.amount and one.facts.get("effect")]
    daily = [limit for limit in limits if limit.window in _DAILY and not limit.per]
    return Outflow(
        charts=[*_everything(account, sent, days), *(chart for one in daily for chart in _against(one, sent, days))],
        allowances=[bar for limit in limits for bar in _allowances(limit, spent)],
    )


def _by_day(sent: Sequence[Spent], days: Sequence[date]) -> Counter[tuple[str, date]]:
    sums: Counter[tuple[str, date]] = Counter()
    for one in sent:
        if one.amount and (day := timezone.localdate(one.at)) >= days[0]:
            sums[one.amount.currency, day] += one.amount.minor
    return sums


def _everything(account: Account, sent: Sequence[Spent], days: Sequence[date]) -> Iterator[DayChart]:
    ours = _by_day(sent, days)
    others: Counter[tuple[str, date]] = Counter()
    for line in unguarded(account, Transaction.moved(account.book).filter(at__gte=midnight(days[0]))):
        others[line.row.currency, timezone.localdate(line.row.at)] -= line.row.gross_minor
    for currency in sorted({currency for currency, _day in ours + others}):
        yield DayChart(
            title=_("Refunds and payouts"),
            currency=currency,
            series=[(_("Through Tillguard"), "good"), (_("Outside Tillguard"), "wait")],
            days=[Day(day=day, amounts=[Money(s[currency, day], currency) for s in (ours, others)]) for day in days],
        )


def _against(limit: Limit, sent: Sequence[Spent], days: Sequence[date]) -> Iterator[DayChart]:
    """Only what a limit counts is drawn against it."""
    sums = _by_day([one for one in sent if limit.matches(one.facts)], days)
    for currency, most in (limit.max or {}).items():
        amounts = {day: Money(sums[currency, day], currency) for day in days}
        if any(amount.minor for amount in amounts.values()):
            yield DayChart(
                title=_("Counted by the limit {limit}").format(limit=isolate(limit.id, left_to_right=True)),
                currency=currency,
                series=[(_("Through Tillguard"), "good")],
                days=[Day(day=day, amounts=[amount], is_over=amount > most) for day, amount in amounts.items()],
                limit=most,
            )


def _allowances(limit: Limit, spent: Sequence[Spent]) -> Iterator[Bar]:
    """Where each person or payee has an allowance of their own, the fullest stands for all."""
    weights = usage(limit, spent, now=timezone.now(), zone=timezone.get_current_timezone())
    allowed = {code: most.minor for code, most in limit.max.items()} if limit.max else {"": limit.max_count or 0}
    for currency, most in allowed.items():
        buckets = (found for (_holder, code), found in weights.items() if code == currency)
        used = max((sum(weight for _end, weight in found) for found in buckets), default=0)
        shown = [
            isolate(Money(n, currency).display() if currency else str(n), left_to_right=True) for n in (used, most)
        ]
        figure = _("{used} of {allowed} at the fullest") if limit.per else _("{used} of {allowed}")
        yield Bar(
            label=limit.id,
            figure=figure.format(used=shown[0], allowed=shown[1]),
            length=share(used, most or 1),
            tone="bad" if used >= most else "wait" if 5 * used >= 4 * most else "good",
            detail=sentence(limit, VOCABULARY, {name: tool.description for name, tool in TOOLS.items()}),
        )
