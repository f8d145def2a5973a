"""What PayPal's transaction event codes mean to a bookkeeper. The two digits after the T give a code's group."""

from django.db import models
from django.utils.translation import pgettext_lazy


class Kind(models.TextChoices):
    """In the order of a statement's lines."""

    SALE = "sale", pgettext_lazy("movement", "Sale")
    REFUND = "refund", pgettext_lazy("movement", "Refund")
    FEE = "fee", pgettext_lazy("movement", "PayPal fee")
    PAYOUT = "payout", pgettext_lazy("movement", "Payout")
    PAYOUT_RETURN = "payout_return", pgettext_lazy("movement", "Returned payout")
    PURCHASE = "purchase", pgettext_lazy("movement", "Purchase")
    PURCHASE_REFUND = "purchase_refund", pgettext_lazy("movement", "Refund from a seller")
    CHARGEBACK = "chargeback", pgettext_lazy("movement", "Chargeback or reversal")
    CHARGEBACK_RETURN = "chargeback_return", pgettext_lazy("movement", "Chargeback won back")
    HOLD = "hold", pgettext_lazy("movement", "Hold")
    RELEASE = "release", pgettext_lazy("movement", "Hold released")
    CONVERSION = "conversion", pgettext_lazy("movement", "Currency conversion")
    DEPOSIT = "deposit", pgettext_lazy("movement", "Transfer from a bank or card")
    WITHDRAWAL = "withdrawal", pgettext_lazy("movement", "Transfer to a bank or card")
    OTHER = "other", pgettext_lazy("movement", "Other")


PAID_TO_OTHERS = frozenset({Kind.PAYOUT, Kind.PAYOUT_RETURN, Kind.PURCHASE, Kind.PURCHASE_REFUND})

# What a credit is, and what a debit is. A whole code comes before its group.
_KINDS = {
    "T00": (Kind.SALE, Kind.PURCHASE),
    "T0001": (Kind.OTHER, Kind.PAYOUT),
    "T01": (Kind.FEE, Kind.FEE),
    "T02": (Kind.CONVERSION, Kind.CONVERSION),
    **dict.fromkeys(["T03", "T04", "T06", "T07"], (Kind.DEPOSIT, Kind.WITHDRAWAL)),
    "T1107": (Kind.PURCHASE_REFUND, Kind.REFUND),
    **dict.fromkeys(["T1108", "T1109"], (Kind.FEE, Kind.FEE)),
    **dict.fromkeys(["T1114", "T1115"], (Kind.PAYOUT_RETURN, Kind.OTHER)),
    "T1106": (Kind.OTHER, Kind.CHARGEBACK),
    **dict.fromkeys(["T1201", "T1202"], (Kind.CHARGEBACK_RETURN, Kind.CHARGEBACK)),
    **dict.fromkeys(["T1105", "T1110", "T1111", "T15", "T21"], (Kind.RELEASE, Kind.HOLD)),
}


def kind_of(code: str, *, is_debit: bool) -> Kind:
    credit, debit = _KINDS.get(code) or _KINDS.get(code[:3]) or (Kind.OTHER, Kind.OTHER)
    return debit if is_debit else credit
