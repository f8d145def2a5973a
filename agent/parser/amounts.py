"""Decides what each number is: an amount, a share, a quantity, an order number, a day or a period."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from agent.parser.lexicon import has_form
from agent.parser.numbers import Number, read_number
from agent.parser.tagger import tag
from agent.parser.tokens import LINKS, UNITS, Amount, Form, Role, Token, as_typed, at, merge, skip
from merchants.money import InvalidMoney, Money

_PHONE_LENGTHS = range(9, 16)
_LONGEST_PERIOD = 3660
_TOO_MUCH = 10**13
_OPENS_A_NUMBER = (*UNITS, Role.NUMERAL, Role.NUMBER, Role.SCALE, Role.FRACTION, Role.MONTH, Role.MINUS, Role.PERCENT)
_BEFORE_THE_WHOLE = LINKS | {Role.ARTICLE, Role.NOUN, Role.FILLER, Role.AUXILIARY, Role.POSSESSIVE, Role.ID}


def read_amount(text: str) -> Amount | None:
    """The text as one amount, as in a form's field. None when it holds anything else."""
    tokens = group_numbers(text, tag(text))
    return tokens[0].amount if len(tokens) == 1 else None


def group_numbers(message: str, tokens: Sequence[Token]) -> list[Token]:
    grouped: list[Token] = []
    index = 0
    while index < len(tokens):
        may_count = tokens[index].has(*_OPENS_A_NUMBER)
        number = (_not_money(tokens, index) or _money(message, tokens, index)) if may_count else None
        token, index = number or _word(tokens, index)
        grouped.append(token)
    return grouped


def _word(tokens: Sequence[Token], index: int) -> tuple[Token, int]:
    token = tokens[index]
    if token.has(Role.FRACTION):
        amount = Amount(share=Fraction(token.roles[Role.FRACTION]))
    elif token.has(Role.REST):
        amount = Amount(rest=True)
    elif token.has(Role.MALFORMED):
        amount = Amount(invalid=True)
    elif token.has(Role.PERIOD) and at(tokens, index + 1).has(Role.AGO):
        return merge(tokens[index : index + 2], Role.DAY, "past"), index + 2
    else:
        return token, index + 1
    return replace(token, roles={**token.roles, Role.AMOUNT: ""}, amount=amount), index + 1


def _not_money(tokens: Sequence[Token], index: int) -> tuple[Token, int] | None:
    token, before = tokens[index], at(tokens, index - 1)
    dated = token.has(Role.MONTH)
    number = read_number(tokens, index + dated)
    if not number or token.has(*UNITS) or _unit_follows(tokens, number.end) or _is_prefix(tokens, index - 1):
        return None
    end, after = number.end, at(tokens, number.end)
    if dated or after.has(Role.MONTH) or (after.has(Role.ORDINAL) and after.start == token.end):
        end = skip(tokens, end, (Role.ORDINAL, Role.MONTH))
        return merge(tokens[index:end], Role.DAY), end
    if after.has(Role.PERIOD) and not before.has(Role.VERB):
        if at(tokens, end + 1).has(Role.AGO):
            return merge(tokens[index : end + 2], Role.DAY, "past"), end + 2
        days = min(int(number.value or 0) * int(after.roles[Role.PERIOD]), _LONGEST_PERIOD)
        return merge(tokens[index : end + 1], Role.PERIOD, str(days)), end + 1
    if token.text.isdigit() and len(token.text) in _PHONE_LENGTHS:
        return merge([token], Role.CONTACT), index + 1
    if "/" in token.text and before.has(Role.LINK, Role.FROM, Role.EARLIER, Role.NOUN) and not before.has(Role.VERB):
        return merge([token], Role.DAY), index + 1
    labelled = before.has(Role.NUMBER_SIGN) or (before.has(Role.NOUN) and not before.has(Role.VERB, Role.FILLER))
    if labelled and token.text.replace("-", "").isdigit():
        return merge([token], Role.REFERENCE), index + 1
    counts = (
        (after.is_free and not after.capitalised)
        or (after.has(Role.CAUSE) and not (after.roles[Role.CAUSE] == "vague" and has_form(after, Form.PRESENT)))
        or (before.has(Role.EARLIER) and after.has(Role.NOUN))
        or (after.has(Role.NARRATIVE) and after.has(Role.CONDITION) and not after.has(Role.HEDGE))  # "4 hours"
        or has_form(at(tokens, skip(tokens, index - 1, [Role.FILLER, Role.ARTICLE], step=-1)), Form.TRADE)
    )
    if counts and number.value is not None and number.value == int(number.value):
        return merge(tokens[index:end], Role.QUANTITY), end
    return None


def _is_prefix(tokens: Sequence[Token], index: int) -> bool:
    """Whether this unit belongs to the number after it, as in "for 2 $20 candles"."""
    unit = at(tokens, index)
    return unit.has(*UNITS) and unit.end == at(tokens, index + 1).start and at(tokens, index - 1).end != unit.start


def _unit_follows(tokens: Sequence[Token], index: int) -> bool:
    claimed = _is_prefix(tokens, index) and at(tokens, index + 1).has(Role.NUMERAL)
    return at(tokens, index).has(*UNITS, Role.PERCENT, Role.CENT) and not claimed


def _money(message: str, tokens: Sequence[Token], start: int) -> tuple[Token, int] | None:
    index, units = start, []
    while index < start + 4 and at(tokens, index).has(*UNITS, Role.MINUS, Role.PERCENT):
        if tokens[index].has(Role.NUMBER):
            break
        units.append(tokens[index])
        index += 1
    number = read_number(tokens, index) or _fraction_of_unit(tokens, index)
    if not number:
        return None
    units += [token for token in tokens[index : number.end] if token.has(*UNITS)]
    end = number.end
    while len(units) < 6 and _unit_follows(tokens, end):
        units.append(tokens[end])
        end += 1
    number = _with_small_change(tokens, replace(number, end=end))
    end = number.end
    if end > index + 1 and at(tokens, end).has(*UNITS) and _unit_follows(tokens, end):
        units.append(tokens[end])
        end += 1
    amount = _amount(message, number, units)
    if at(tokens, end).has(Role.MALFORMED):
        amount, end = Amount(invalid=True), end + 1
    elif _runs_on(tokens, end, bare=amount.is_bare):
        amount, end = replace(amount, value=None, share=None), end + 1
        end += _unit_follows(tokens, end)
    return merge(tokens[start:end], Role.AMOUNT, amount=amount), end


def _runs_on(tokens: Sequence[Token], index: int, *, bare: bool) -> bool:
    """Whether a number follows that may be part of this one: "$1 200", "12 dollars fifty", "2 thirds"."""
    token, after = at(tokens, index), at(tokens, index + 1)
    if token.has(Role.FRACTION):
        return bare
    counts = token.has(Role.NUMBER) or len(token.text) == 1
    starts_a_reason = counts and not bare and (after.is_free or after.has(Role.CAUSE, Role.AUXILIARY, Role.FROM))
    return token.has(Role.NUMERAL, Role.NUMBER) and not starts_a_reason


def _fraction_of_unit(tokens: Sequence[Token], index: int) -> Number | None:
    unit = skip(tokens, index + 1, [Role.ARTICLE])
    if at(tokens, index).has(Role.FRACTION) and at(tokens, unit).has(*UNITS, Role.SCALE):
        if at(tokens, unit + 1).has(Role.NUMERAL):
            return None
        return Number(None if tokens[unit].has(Role.SCALE) else _decimal(tokens[index]), unit, in_words=True)
    return None


def _decimal(fraction: Token) -> Decimal | None:
    cents = Fraction(fraction.roles[Role.FRACTION]) * 100
    return Decimal(cents.numerator).scaleb(-2) if cents.denominator == 1 else None


def _with_small_change(tokens: Sequence[Token], number: Number) -> Number:
    """Adds "and a half" or "and 50 cents"."""
    joined = at(tokens, number.end).has(Role.AND)
    index = skip(tokens, number.end + joined, [Role.ARTICLE])
    cents = read_number(tokens, index)
    if joined and at(tokens, index).has(Role.FRACTION):
        # After a round number, "and a half" may be half of the hundred or the thousand.
        is_round = number.value and number.value < _TOO_MUCH and number.value % 100 == 0
        change, end = None if is_round else _decimal(tokens[index]), index + 1
    elif cents and at(tokens, cents.end).has(Role.CENT):
        change, end = cents.value.scaleb(-2) if cents.value and cents.value < 100 else None, cents.end + 1
    else:
        return number
    return Number(None if change is None or number.value is None else number.value + change, end, in_words=True)


def _amount(message: str, number: Number, units: Sequence[Token]) -> Amount:
    roles = {role for unit in units for role in unit.roles}
    value = number.value
    if Role.MINUS in roles or value == 0 or (value or 0) >= _TOO_MUCH:
        return Amount(invalid=True)
    if Role.PERCENT in roles:
        if value is None or not roles.isdisjoint(UNITS):
            return Amount()
        return Amount(share=Fraction(value) / 100) if value <= 100 else Amount(invalid=True)
    if Role.CENT in roles and value is not None:
        value = value.scaleb(-2)
    in_words = number.in_words or Role.CENT in roles
    if foreign := [unit for unit in units if unit.has(Role.FOREIGN)]:
        return Amount(value=value, foreign=as_typed(message, foreign[:1]), family=foreign[0].roles[Role.FOREIGN])
    currency = _agreed_currency(units)
    if value is None or (currency is None and not roles.isdisjoint(UNITS)):
        return Amount(currency=currency)
    if currency:
        try:
            Money.parse(f"{value:f}", currency)
        except InvalidMoney:
            return Amount(invalid=True)
    return Amount(value=Decimal(f"{value:f}"), currency=currency, in_words=in_words)


def _agreed_currency(units: Sequence[Token]) -> str | None:
    """The first code that every unit can stand for: CAD in "$50 CAD", and none in "$50 EUR"."""
    options = [unit.roles[Role.CURRENCY].split() for unit in units if unit.has(Role.CURRENCY)]
    if not options or (any(unit.has(Role.VAGUE_CURRENCY) for unit in units) and min(map(len, options)) > 1):
        return None
    return next((code for code in options[0] if all(code in codes for codes in options)), None)


def whole_after(tokens: Sequence[Token], index: int) -> int | None:
    """The index of the amount that this one is a part of: the 375 in "50 of an order of 375 riyals"."""
    whole = skip(tokens, index + 1, _BEFORE_THE_WHOLE)
    is_part = any(token.has(Role.FROM, Role.OUT_OF) for token in tokens[index + 1 : whole])
    return whole if is_part and at(tokens, whole).amount else None


def share_of(part: Amount, whole: Amount) -> Amount:
    if part.value is None or whole.value is None or len({part.family, whole.family} - {None}) > 1:
        return Amount()
    share = Fraction(part.value) / Fraction(whole.value)
    return Amount(share=share) if share <= 1 else Amount(invalid=True)
