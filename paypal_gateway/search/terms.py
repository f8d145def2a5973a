"""The terms that a payment is filed under, and the probes that look for them.

A term's key is coarse, so that an index finds it. Its spelling is exact, so that code can tell how well it fits.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from itertools import combinations, product
from typing import NamedTuple

from merchants.text import fold, mailbox
from paypal_gateway.models import Payment, SearchTerm
from paypal_gateway.search import names, sounds

PHONE_DIGITS = 7
_MOST_NAME_WORDS = 6
_UUID = re.compile(r"[0-9a-f]{32}")


class Term(NamedTuple):
    key: str
    spelling: str = ""


class Fit(IntEnum):
    NONE = 0
    CLOSE = 1
    EXACT = 2


@dataclass(frozen=True)
class Probe:
    key: str
    fit: Callable[[str], Fit] = lambda spelling: Fit.EXACT


def terms_of(payment: Payment) -> set[Term]:
    terms = {
        Term(_amount_key(payment.amount.decimal), payment.currency),
        *(Term(_key("reference", fold(paypal_id))) for paypal_id in (payment.paypal_id, payment.order_id) if paypal_id),
        *_name_terms(fold(payment.payer_name)),
        *_order_terms(fold(payment.invoice_id)),
        *_order_terms(fold(payment.custom_id)),
    }
    if address := fold(payment.payer_email):
        terms.add(Term(_key("address", mailbox(address)), address))
        terms.add(Term(_key("reference", _compact(address.partition("@")[0]))))
    if len(digits := _phone_digits(fold(payment.payer_phone))) >= PHONE_DIGITS:
        terms.add(Term(_key("phone", digits[-PHONE_DIGITS:]), digits))
    return {Term(key, spelling[: SearchTerm.LONGEST]) for key, spelling in terms}


def _name_terms(name: str) -> Iterator[Term]:
    whole = [word for word in names.words_of(names.join_compounds(name)) if word not in names.ARTICLES]
    whole = [names.bare(word) for word in whole[:_MOST_NAME_WORDS]]
    parts = [names.bare(word) for word in names.words_of(name)[:_MOST_NAME_WORDS]]
    for words in [*combinations(whole + parts, 1), *combinations(whole, 2)]:
        yield Term(_key("name", " ".join(map(sounds.skeleton, words))), " ".join(words))


def _order_terms(reference: str) -> Iterator[Term]:
    compact = _compact(reference)
    if not compact:
        return
    yield Term(_key("reference", compact))
    numbers = re.findall(r"\d+", reference)
    if numbers and not _UUID.fullmatch(compact):
        # The rest is the store's prefix, a year, or a count of attempts.
        for number in {max(reversed(numbers), key=len), *(last for last in numbers[-1:] if len(last) > 2)}:
            yield Term(_order_key(number), compact)
        yield from (Term(_key("reference", prefix)) for prefix in re.findall(r"^[^\W\d_]+", reference))


def name_probes(*typed: str, by_sound: bool = True) -> list[Probe]:
    """For one word of a name, or for two in their order."""
    words = [names.bare(word[: names.LONGEST_WORD]) for word in typed]

    def fit(spelling: str) -> Fit:
        filed = spelling.split()
        if filed == words:
            return Fit.EXACT
        return Fit.CLOSE if by_sound and all(map(names.are_one_name, words, filed)) else Fit.NONE

    return [Probe(_key("name", " ".join(parts)), fit) for parts in product(*map(names.skeletons, words))]


def address_probe(address: str) -> Probe:
    kept = address[: SearchTerm.LONGEST]
    return Probe(_key("address", mailbox(address)), lambda filed: Fit.EXACT if filed == kept else Fit.NONE)


def reference_probe(typed: str) -> Probe:
    return Probe(_key("reference", _compact(typed)))


def order_probe(number: str, *, prefix: str = "") -> Probe:
    """The prefix may be missing on either side, but it may not differ."""
    return Probe(
        _order_key(number),
        lambda filed: Fit.EXACT if filed.startswith(_compact(prefix)) or filed.isdecimal() else Fit.NONE,
    )


def phone_probes(typed: str) -> list[Probe]:
    """Either side may lack the country's code."""
    digits = _phone_digits(typed)

    def fit(filed: str) -> Fit:
        return Fit.EXACT if filed.endswith(digits) or digits.endswith(filed) else Fit.NONE

    return [Probe(_key("phone", digits[-PHONE_DIGITS:]), fit)] if len(digits) >= PHONE_DIGITS else []


def amount_probe(amount: Decimal, *, currencies: Sequence[str] | None = None) -> Probe:
    def fit(currency: str) -> Fit:
        if currencies is None:
            return Fit.CLOSE
        return Fit.EXACT if currency in currencies else Fit.NONE

    return Probe(_amount_key(amount), fit)


def _key(kind: str, value: str) -> str:
    return f"{kind}:{value}"[: SearchTerm.LONGEST]


def _amount_key(amount: Decimal) -> str:
    return _key("amount", f"{amount.normalize():f}")


def _order_key(number: str) -> str:
    return _key("order", number.lstrip("0"))


def _compact(reference: str) -> str:
    return re.sub(r"[\W_]", "", reference)


def _phone_digits(phone: str) -> str:
    return re.sub(r"\(0\)|\D", "", phone).lstrip("0")
