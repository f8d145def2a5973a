"""Amounts as spreadsheets show them. The shape decides, never the reader's language or the other rows."""

import re
from decimal import Decimal

from django.utils.translation import gettext as _

from approvals.pay_runs.sheets import Cell
from merchants.money import EXPONENTS
from merchants.text import ascii_digits, fold, isolate

# A sign that several currencies share stands for the chosen one if it can, and otherwise for the first.
_DOLLARS = ("USD", "AUD", "CAD", "HKD", "MXN", "NZD", "SGD", "TWD")
_SIGNS: dict[str, tuple[str, ...]] = {
    **{code: (code,) for code in EXPONENTS},
    **dict.fromkeys(("$", "dollar", "dollars", "دولار", "الدولار"), _DOLLARS),
    **dict.fromkeys(("US$", "$US", "US dollar", "US dollars", "دولار أمريكي"), ("USD",)),
    **dict.fromkeys(("€", "euro", "euros", "يورو", "اليورو"), ("EUR",)),
    **dict.fromkeys(("£", "جنيه إسترليني"), ("GBP",)),
    "A$": ("AUD",),
    "C$": ("CAD",),
    "CA$": ("CAD",),
    "HK$": ("HKD",),
    "NZ$": ("NZD",),
    "R$": ("BRL",),
    "¥": ("JPY", "CNY"),
    "₪": ("ILS",),
    "₱": ("PHP",),
    "฿": ("THB",),
    "zł": ("PLN",),
    "Kč": ("CZK",),
    "Ft": ("HUF",),
    "Fr": ("CHF",),
    "kr": ("SEK", "DKK", "NOK"),
}
_PARTS = re.compile(
    r"(?P<before>\D*?) ?(?P<numeral>(?:(?<!\w)[.,٫])?[0-9](?:[0-9.,٫٬،'’ ]*[0-9])?)(?:[.,]--?)? ?(?P<after>\D*)"
)
_AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_SHAPES = [
    re.compile(rf"(?P<whole>{whole})(?:[{marks}](?P<fraction>[0-9]+))?")
    for whole, marks in (
        (r"[0-9]*", ".,٫"),
        (r"[1-9][0-9]{0,2}(?:[ '’٬][0-9]{3})+", ".,٫"),
        (r"[1-9][0-9]{0,2}(?:,[0-9]{3})+", ".٫"),
        (r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+", ","),
    )
]
_LONGEST = 60


class BadCell(Exception):
    """Its text is for people."""


def _sign(text: str) -> str:
    return fold(text).replace(" ", "").rstrip(".")


_CURRENCIES = {_sign(sign): codes for sign, codes in _SIGNS.items()}


def is_currency(text: str) -> bool:
    return _sign(text) in _CURRENCIES


def read_amount(cell: Cell) -> tuple[Decimal, str]:
    """Its value, and the unit that stands beside it."""
    shown = isolate(cell.text[:_LONGEST], left_to_right=True)
    not_an_amount = BadCell(_("{value} is not an amount above zero. Write it as in 12.50.").format(value=shown))
    if cell.is_date:
        raise BadCell(_("Excel turned this amount into a date. Format the column as numbers, and type it again."))
    if cell.number is not None:
        if cell.number <= 0:
            raise not_an_amount
        return cell.number, cell.unit
    parts = _PARTS.fullmatch(ascii_digits(cell.text).lstrip("'")) if len(cell.text) <= _LONGEST else None
    if parts is None or (parts["before"] and parts["after"]) or re.search(r"[-−–(]", parts["before"] + parts["after"]):
        raise not_an_amount
    numeral = parts["numeral"].replace("،", ",")
    if _AMBIGUOUS.fullmatch(numeral):
        problem = _("{value} can be read as {large} or as {small}. Write it as one of these.")
        small = Decimal(numeral.replace(",", ".")).normalize()
        raise BadCell(problem.format(value=shown, large=re.sub("[.,]", "", numeral), small=f"{small:f}"))
    for shape in _SHAPES:
        if match := shape.fullmatch(numeral):
            value = Decimal(f"{re.sub('[^0-9]', '', match['whole']) or 0}.{match['fraction'] or 0}")
            if value:
                return value, parts["before"] + parts["after"]
    raise not_an_amount


def currency_of(units: list[str], *, chosen: str) -> str:
    """The one currency that all of a row's signs and codes allow."""
    allowed = [chosen, *_DOLLARS, *_SIGNS["¥"], *_SIGNS["kr"], *EXPONENTS]
    for unit in filter(None, units):
        if not is_currency(unit):
            problem = _("{value} is not a currency that PayPal pays in. Nothing is converted.")
            raise BadCell(problem.format(value=isolate(unit[:_LONGEST])))
        allowed = [code for code in allowed if code in _CURRENCIES[_sign(unit)]]
    if not allowed:
        raise BadCell(_("This row names two currencies."))
    return allowed[0]
