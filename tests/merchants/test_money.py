import operator

import pytest

from merchants.money import CurrencyMismatch, InvalidMoney, Money
from merchants.text import fold


@pytest.mark.parametrize(
    ("amount", "currency", "minor", "sent", "shown"),
    [
        ("12.5", "USD", 1250, "12.50", "$12.50"),
        ("0.07", "EUR", 7, "0.07", "€0.07"),
        ("1234567", "CAD", 123456700, "1234567.00", "CA$1,234,567.00"),
        ("1500.00", "JPY", 1500, "1500", "¥1,500"),
        ("1500", "HUF", 1500, "1500", "HUF1,500"),
    ],
)
def test_the_exponents_are_paypals(amount, currency, minor, sent, shown):
    money = Money.parse(amount, currency)

    assert (money.minor, money.amount, money.display(), Money.from_text(str(money))) == (minor, sent, shown, money)


@pytest.mark.parametrize("text", ["12.345 USD", "0.5 TWD", "1e3 USD", "-5 USD", ".5 USD", "٥ USD", "5² USD", "50 SAR"])
def test_nothing_is_rounded_or_guessed(text):
    with pytest.raises(InvalidMoney):
        Money.from_text(text)


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.lt, operator.ge])
def test_currencies_do_not_mix(operation):
    with pytest.raises(CurrencyMismatch):
        operation(Money(1, "USD"), Money(1, "EUR"))


@pytest.mark.parametrize(
    ("typed", "folded"),
    [
        ("  José\u00a0O’Neil ", "jose o’neil"),
        ("أَحْمَـد", "احمد"),
        ("\u202a۴٥\u202c", "45"),
        ("5²", "5²"),
        ("فاطمة ليلى", "فاطمه ليلي"),
    ],
)
def test_folding(typed, folded):
    assert fold(typed) == folded
