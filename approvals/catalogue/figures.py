"""Sums for results and their sentences. They are per currency, and say how fresh they are."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from functools import reduce
from typing import Any

from django.db.models import QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audit.format import timestamp
from merchants.money import Money
from merchants.wording import Message, Phrase, phrase, render
from paypal_gateway.connections import active_connection
from paypal_gateway.models import Connection, Feed
from paypal_gateway.sync.freshness import feed_state

_AMOUNT = phrase("figures.amount", "{amount}")
_NEGATIVE = phrase("figures.negative", _("minus {amount}"))
_THEN = phrase("figures.then", "{first} {second}")
_AS_OF = phrase("figures.as_of", _("PayPal's list was last read on {at}."))
_NOT_READ = phrase("figures.not_read", _("PayPal has not given its list yet, so this may not be all."))


def midnight(day: date) -> datetime:
    """When the day begins for the shop."""
    return datetime.combine(day, time(), timezone.get_current_timezone())


def price(money: Money) -> dict[str, str]:
    return {"amount": money.amount, "currency": money.currency}


def money_of(document: dict[str, Any]) -> Money:
    size = Money.parse(document["amount"].removeprefix("-"), document["currency"])
    return Money(-size.minor, size.currency) if document["amount"].startswith("-") else size


def sums_of(rows: QuerySet[Any], column: str = "amount_minor") -> list[Money]:
    sums = rows.order_by().values("currency").annotate(minor=Sum(column))
    return [Money(one["minor"], one["currency"]) for one in sums]


def per_currency(amounts: Iterable[Money]) -> list[dict[str, str]]:
    sums: Counter[str] = Counter()
    for amount in amounts:
        sums[amount.currency] += amount.minor
    return [price(Money(minor, currency)) for currency, minor in sorted(sums.items()) if minor]


def in_words(prices: Sequence[dict[str, Any]]) -> list[Message]:
    """A stored message holds no sign."""
    return [
        (_NEGATIVE if money.minor < 0 else _AMOUNT)(amount=Money(abs(money.minor), money.currency))
        for money in map(money_of, prices)
    ]


def if_any(saying: Phrase, prices: Sequence[dict[str, Any]]) -> Message | None:
    return saying(amounts=in_words(prices)) if prices else None


def paragraph(first: Message, *more: Message | None) -> Message:
    return reduce(lambda so_far, one: _THEN(first=so_far, second=one), filter(None, more), first)


def freshness(connection: Connection, feed: Feed) -> dict[str, Any]:
    state = feed_state(connection, feed)
    hint = {"hint": render(state.problem)} if state.problem else {}
    return {"as_of": state.as_of and timestamp(state.as_of), **hint}


def how_fresh(result: dict[str, Any], feed: Feed, *, read: Phrase = _AS_OF, unread: Phrase = _NOT_READ) -> Message:
    """Of a result that holds `freshness`."""
    extent = read(at=datetime.fromisoformat(result["as_of"])) if result["as_of"] else unread()
    return paragraph(extent, feed_state(active_connection(), feed).problem if "hint" in result else None)
