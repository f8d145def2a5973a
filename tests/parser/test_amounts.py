from decimal import Decimal
from fractions import Fraction

import pytest

from agent.parser import Doubt, Question, Refusal, read
from merchants.money import EXPONENTS
from tests.parser.helpers import A, only


def refund(amount):
    return f"refund {amount} of {A}"


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("$12.50", "12.50", "USD"),
        ("12.50 USD", "12.50", "USD"),
        ("$1,200", "1200", "USD"),
        ("15,00 dollars", "15", "USD"),
        ("1.200,50 €", "1200.50", "EUR"),
        ("$.50", "0.50", "USD"),
        ("1500 JPY", "1500", "JPY"),
        ("CA$50", "50", "CAD"),
        ("$50 AUD", "50", "AUD"),
        ("usd50", "50", "USD"),
        ("٥٠ جنيه استرليني", "50", "GBP"),
        ("١٢٠ دولار", "120", "USD"),
        ("١٢٫٥٠ دولار", "12.50", "USD"),
        ("١٬٢٥٠٫٧٥ دولار", "1250.75", "USD"),
        ("۴۵ دولار", "45", "USD"),
        ("بـ50 دولار", "50", "USD"),
        ("\u202a120\u202c دولار", "120", "USD"),
        ("50", "50", None),
    ],
)
def test_an_amount_in_digits_is_read_without_doubt(text, amount, currency):
    command = only(refund(text))
    assert (command.amount, command.currency) == (Decimal(amount), currency)
    assert not command.doubts
    assert not command.question


@pytest.mark.parametrize("code", EXPONENTS)
def test_every_currency_of_paypal_is_known_by_its_code(code):
    assert only(refund(f"50 {code}")).currency == only(refund(f"{code.lower()} 50")).currency == code


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("$1.2k", "1200"),
        ("fifty bucks", "50"),
        ("two hundred and forty-five dollars", "245"),
        ("12 dollars and 50 cents", "12.50"),
        ("half a dollar", "0.50"),
        ("٣ آلاف دولار", "3000"),
        ("٣ آلاف و٥٠٠ دولار", "3500"),
        ("مائة وعشرون دولار", "120"),
        ("ثلاث مية دولار", "300"),
        ("خمسة وتلاتين دولار", "35"),
        ("خمسة عشر دولارا", "15"),
        ("ألف وميتين وخمسة وعشرين دولار", "1225"),
        ("دولارين", "2"),
        ("عشرة دولار ونص", "10.50"),
    ],
)
def test_an_amount_in_words_needs_confirmation(text, amount):
    command = only(refund(text))
    assert (command.amount, command.currency) == (Decimal(amount), "USD")
    assert command.doubts == {Doubt.AMOUNT_IN_WORDS}


@pytest.mark.parametrize(
    "text",
    ["$1.250", "twelve fifty", "$12.345", "3،400,25 دولار", "$050", "$12 50", "$50 EUR", "50 pesos", "مية ونص دولار"],
)
def test_an_amount_with_two_readings_is_asked_about(text):
    command = only(refund(text))
    assert (command.question, command.amount) == (Question.UNCLEAR_AMOUNT, None)


def test_a_choice_is_never_made():
    command = only(refund("$20 or $30"))
    assert (command.question, command.amount) == (Question.WHICH_AMOUNT, None)


def test_an_excluded_amount_is_never_taken():
    command = only(refund("$12, not the full $480"))
    assert (command.amount, command.doubts) == (12, {Doubt.OTHER_AMOUNTS})


@pytest.mark.parametrize("text", ["$0", "-$5", "$-5", "$1e3", "$1_000", "$5²", "1500.50 HUF", "150%", "$" + "9" * 14])
def test_an_impossible_amount_is_refused(text):
    assert read([refund(text)]).refusal is Refusal.INVALID_AMOUNT


@pytest.mark.parametrize("text", ["ألف شكر", "يوم الاثنين", "for 2 candles", "order 1042"])
def test_other_numbers_are_no_amount(text):
    assert only(f"refund {A} {text}").question is Question.AMOUNT


@pytest.mark.parametrize("name", ["ريال", "درهم", "دينار", "جنيه", "ليرة", "SAR", "AED", "Riyals", "Egyptian pounds"])
def test_a_currency_that_paypal_lacks_never_becomes_an_amount(name):
    reading = read([refund(f"٥٠ {name}")])
    (command,) = reading.commands
    assert (command.question, command.amount, reading.unsupported_currency) == (Question.FOREIGN_CURRENCY, None, name)

    order = read([f"make a checkout for 50 {name} for candles"])
    assert (order.refusal, order.unsupported_currency) == (Refusal.UNSUPPORTED_CURRENCY, name)


def test_a_part_of_a_foreign_total_is_a_share():
    reading = read([refund("50 of an order of 375 riyals")])
    assert (reading.commands[0].share, reading.commands[0].amount) == (Fraction(50, 375), None)
    assert reading.unsupported_currency is None
    assert read([refund("400 of 375 riyals")]).refusal is Refusal.INVALID_AMOUNT
