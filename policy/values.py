"""Reads the single values of a policy: amounts, times, shares and words."""

import re
from collections.abc import Callable
from datetime import timedelta

from django.utils.translation import gettext as _

from merchants.money import InvalidMoney, Money
from policy.document import Part
from policy.vocabulary import MERCHANT_CATEGORY_CODE, MINUTES_A_DAY, PERCENT, Fact

_DURATION = re.compile(r"([1-9][0-9]{0,4}) ?([mhd])")
_UNITS = {"m": timedelta(minutes=1), "h": timedelta(hours=1), "d": timedelta(days=1)}
_LONGEST_DURATION = timedelta(days=366)
_SPAN = re.compile(r"([0-9]{1,2}):([0-5][0-9]) ?[-\u2013] ?([0-9]{1,2}):([0-5][0-9])")
_SHARE = re.compile(r"([0-9]{1,3}) ?[%٪]")


def flag(part: Part) -> bool:
    text = part.text().lower()
    if text not in {"true", "false"}:
        raise part.error(_("Write “true” or “false”."))
    return text == "true"


def word(fact: Fact, part: Part) -> str:
    if fact.choices is not None:
        return part.choice(fact.choices)
    if fact.name == MERCHANT_CATEGORY_CODE.name and not re.fullmatch(r"[0-9]{4}", part.text()):
        raise part.error(_("A merchant category code has four digits, as in 5734."))
    return part.text().lower()


def money(part: Part) -> Money:
    try:
        return Money.from_text(" ".join(part.text().replace("٫", ".").upper().split()))
    except InvalidMoney as error:
        if error.problem == "too_precise":
            raise part.error(_("This amount has more decimals than its currency.")) from None
        message = _("Write an amount as in “1250.50 USD”: no separator for thousands, and a currency that PayPal has.")
        raise part.error(message) from None


def duration(part: Part) -> timedelta:
    match = _DURATION.fullmatch(part.text())
    if not match or (length := int(match[1]) * _UNITS[match[2]]) > _LONGEST_DURATION:
        raise part.error(_("Write a length of time as in 30m, 24h or 7d, and of a year at most."))
    return length


def number(part: Part, *, least: int, most: int) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", part.text()) or not least <= int(part.text()) <= most:
        raise part.error(_("Write a whole number from {least} to {most}.").format(least=least, most=most))
    return int(part.text())


def share(part: Part) -> int:
    match = _SHARE.fullmatch(part.text())
    if not match or int(match[1]) > 100:
        raise part.error(_("Write a whole percentage from 0 to 100, with its sign."))
    return int(match[1]) * PERCENT


def span(part: Part) -> tuple[int, int]:
    if match := _SPAN.fullmatch(part.text()):
        start, end = int(match[1]) * 60 + int(match[2]), int(match[3]) * 60 + int(match[4])
        if start != end and start < MINUTES_A_DAY and end <= MINUTES_A_DAY:
            return start, end
    raise part.error(_("Write two different times of the 24-hour clock, as in 09:00-17:30."))


NUMBERS: dict[str, Callable[[Part], int]] = {
    "count": lambda part: number(part, least=0, most=1_000_000),
    "share": share,
    "duration": lambda part: int(duration(part).total_seconds()),
}
