"""The month's statement. Its balances are PayPal's own, so rows that do not add up to them show as a difference."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from approvals.catalogue.figures import midnight
from approvals.reports.accounts import Account
from approvals.reports.in_flight import InFlight, in_flight
from approvals.reports.movements import Line, lines_of
from merchants.errors import invalid_field
from merchants.money import Money
from paypal_gateway.books import LAG, SECOND, Stretch, month_after
from paypal_gateway.event_codes import Kind, kind_of
from paypal_gateway.models import BalanceReading, Transaction

_REFUND_OR_PAYMENT = Q(code="T1107") | Q(code__startswith="T00")


@dataclass(frozen=True, kw_only=True)
class Total:
    kind: Kind
    code: str  # PayPal's, for a kind that has no name here.
    count: int
    amount: Money


@dataclass(frozen=True, kw_only=True)
class Balance:
    available: Money
    total: Money

    @property
    def withheld(self) -> Money:
        return self.total - self.available


@dataclass(frozen=True, kw_only=True)
class Section:
    currency: str
    opening: Balance | None  # None until PayPal has given it.
    closing: Balance | None
    totals: list[Total]

    @property
    def net(self) -> Money:
        return Money(sum(total.amount.minor for total in self.totals), self.currency)

    @property
    def difference(self) -> Money | None:
        """How much more PayPal holds than the rows explain."""
        return self.closing.available - self.opening.available - self.net if self.opening and self.closing else None


@dataclass(frozen=True, kw_only=True)
class Statement:
    account: Account
    month: date
    span: Stretch | None  # The part of the month that it runs through.
    sections: list[Section]
    caveats: list[str]
    in_flight: list[InFlight]
    unguarded: list[Line]

    @property
    def is_provisional(self) -> bool:
        return bool(self.caveats)

    @property
    def last_moment(self) -> datetime | None:
        return self.span.end - SECOND if self.span else None


def read_month(text: str) -> date:
    this_month = timezone.localdate().replace(day=1)
    try:
        month = date.fromisoformat(f"{text}-01") if text else this_month
    except ValueError:
        month = date.min
    if not date(1970, 1, 1) <= month <= this_month:
        raise invalid_field("month", _("Give a month that has begun, such as 2026-03."))
    return month


def statement_for(account: Account, month: date) -> Statement:
    whole = Stretch(midnight(month), midnight(month_after(month)))
    parts, caveats = account.within(whole), account.gaps(*whole)
    flying = in_flight(account, before=whole.end)
    if not parts:
        return Statement(
            account=account, month=month, span=None, sections=[], caveats=caveats, in_flight=flying, unguarded=[]
        )
    start, end = parts[0].start, parts[-1].end
    readings = BalanceReading.objects.filter(book=account.book).order_by("-at", "is_latest")
    opening = readings.filter(at=start, is_latest=False).first()
    closing = (
        readings.filter(at=end).first() if end == whole.end else readings.filter(at__gt=start, at__lte=end).first()
    )
    span = Stretch(start, closing.at if closing else end)
    rows = Transaction.moved(account.book).filter(at__gte=span.start, at__lt=span.end)

    if not (opening and closing):
        caveats.append(_("PayPal has not given its balances for this month yet, so nothing is checked against them."))
    elif not caveats and any(one.is_in_doubt or one.read_at < one.at + LAG for one in (opening, closing)):
        caveats.append(_("PayPal is being asked for its balances again."))
    if any(one.paypal_id and one.at >= start for one in flying):
        caveats.append(_("A transaction of this month is still pending, and may change it."))
    return Statement(
        account=account,
        month=month,
        span=span,
        sections=list(_sections(rows, opening, closing)),
        caveats=caveats,
        in_flight=flying,
        unguarded=unguarded(account, rows),
    )


def unguarded(account: Account, rows: QuerySet[Transaction]) -> list[Line]:
    """Money that someone sent with no request here. What PayPal or a buyer's bank takes is not anyone's choice."""
    leaving = rows.filter(_REFUND_OR_PAYMENT, gross_minor__lt=0)
    return [line for line in lines_of(account, leaving) if line.action is None]


def _sections(
    rows: QuerySet[Transaction], opening: BalanceReading | None, closing: BalanceReading | None
) -> Iterator[Section]:
    totals = _totals(rows)
    held = {code for one in (opening, closing) if one for code, amounts in one.amounts.items() if any(amounts.values())}
    for currency in sorted(held | set(totals)):
        start, end = (
            Balance(available=one.available(currency), total=one.total(currency)) if one else None
            for one in (opening, closing)
        )
        yield Section(currency=currency, opening=start, closing=end, totals=totals.get(currency, []))


def _totals(rows: QuerySet[Transaction]) -> dict[str, list[Total]]:
    """Amounts are gross, and every fee is on one line, whether it came with a transaction or by itself."""
    groups = rows.annotate(is_debit=Q(gross_minor__lt=0)).values("currency", "code", "is_debit")
    sums = groups.annotate(
        amounts=Sum("gross_minor"), fees=Sum("fee_minor"), rows=Count("pk"), charged=Count("pk", filter=~Q(fee_minor=0))
    )
    minor: Counter[tuple[str, Kind, str]] = Counter()
    counts: Counter[tuple[str, Kind, str]] = Counter()
    for group in sums:
        kind = kind_of(group["code"], is_debit=group["is_debit"])
        own, fees = (group["currency"], kind, group["code"] * (kind is Kind.OTHER)), (group["currency"], Kind.FEE, "")
        for key, amount, count in ((own, group["amounts"], group["rows"]), (fees, group["fees"], group["charged"])):
            minor[key] += amount
            counts[key] += count
    totals = defaultdict(list)
    for key in sorted(+counts, key=lambda key: (list(Kind).index(key[1]), key[2])):
        currency, kind, code = key
        totals[currency].append(Total(kind=kind, code=code, count=counts[key], amount=Money(minor[key], currency)))
    return totals
