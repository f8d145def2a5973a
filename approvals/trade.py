"""The shape of a shop's trade, from which a preset suggests its amounts."""

from collections import Counter
from collections.abc import Callable
from datetime import date, timedelta
from statistics import median_high

from django.db.models import Count
from django.utils import timezone

from approvals.models import Movement
from merchants.money import Money
from paypal_gateway.connections import current_connection
from paypal_gateway.models import Payment, Refund
from policy.presetting import History

_PERIOD = timedelta(days=180)
_ENOUGH = 5


def usual_currency() -> str | None:
    sales = Payment.objects.filter(connection=current_connection(), status__in=Payment.PAID)
    counted = sales.values("currency").annotate(sales=Count("pk")).order_by("-sales", "currency")
    return counted.values_list("currency", flat=True).first()


def history_in(currency: str) -> History:
    since, theirs = timezone.now() - _PERIOD, {"connection": current_connection(), "currency": currency}
    sold = Payment.objects.filter(**theirs, created_at__gte=since, status__in=Payment.PAID)
    refunded = Refund.objects.filter(**theirs, created_at__gte=since).exclude(status__in=Refund.VOID)
    paid = Movement.objects.filter(**theirs, sent_at__gte=since, effect="payout", state=Movement.State.SENT)
    sales, payouts = (
        list(sold.values_list("amount_minor", flat=True)),
        list(paid.values_list("sent_at", "amount_minor")),
    )
    days = Counter[date]()
    for at, minor in (*refunded.values_list("created_at", "amount_minor"), *payouts):
        days[timezone.localdate(at)] += minor

    def figure(amounts: list[int], pick: Callable[[list[int]], int]) -> Money | None:
        return Money(pick(amounts), currency) if len(amounts) >= _ENOUGH else None

    return History(
        usual_sale=figure(sales, median_high),
        largest_sale=figure(sales, max),
        usual_payout=figure([minor for _at, minor in payouts], median_high),
        largest_payout=figure([minor for _at, minor in payouts], max),
        largest_day_out=figure(list(days.values()), max),
    )
