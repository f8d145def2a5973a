"""PayPal's statuses in plain words, and what to do about each of its errors."""

from django.utils.translation import gettext_lazy as _

from merchants.wording import Message, phrase

_OTHER_STATUS = phrase("status.other", "{code}")
_STATUSES = {
    code: phrase(f"status.{code.lower()}", label)
    for code, label in {
        "CREATED": _("waiting for the buyer"),
        "PAYER_ACTION_REQUIRED": _("waiting for the buyer"),
        "APPROVED": _("approved by the buyer"),
        "COMPLETED": _("completed"),
        "PENDING": _("pending"),
        "PARTIALLY_REFUNDED": _("partly refunded"),
        "REFUNDED": _("refunded"),
        "REVERSED": _("reversed"),
        "DECLINED": _("declined"),
        "FAILED": _("failed"),
        "CANCELLED": _("cancelled"),
        "VOIDED": _("cancelled"),
        "EXPIRED": _("expired"),
        "OPEN": _("open"),
        "WAITING_FOR_SELLER_RESPONSE": _("waiting for the shop"),
        "WAITING_FOR_BUYER_RESPONSE": _("waiting for the buyer"),
        "UNDER_REVIEW": _("under PayPal's review"),
        "RESOLVED": _("closed"),
    }.items()
}


def status_in_words(code: str) -> Message:
    return _STATUSES[code]() if code in _STATUSES else _OTHER_STATUS(code=code)


UNANSWERED = phrase("paypal.unanswered", _("PayPal gave no usable answer. This usually passes within minutes."))
THROTTLED = phrase("paypal.throttled", _("PayPal asked us to slow down. This passes by itself."))
BAD_CREDENTIALS = phrase(
    "paypal.bad_credentials",
    _("PayPal does not accept this shop's credentials. An owner should check the app's client id and secret."),
)
SECRET_UNREADABLE = phrase(
    "paypal.secret_unreadable",
    _("This server's keys cannot open the shop's PayPal secret. The host should restore the keys."),
)
LIVE_REFUSED = phrase(
    "paypal.live_refused", _("This server may not use live PayPal. The host can allow it with TILLGUARD_ALLOW_LIVE=1.")
)
FORBIDDEN = phrase(
    "paypal.forbidden", _("The shop's PayPal app lacks this feature. An owner can enable it in PayPal's dashboard.")
)
SEARCH_FORBIDDEN = phrase(
    "paypal.search_forbidden",
    _(
        "Transaction Search is not enabled for the shop's PayPal app, so past sales cannot be read. "
        "An owner can enable it in PayPal's dashboard; the change can take hours."
    ),
)
UNKNOWN = phrase("paypal.unknown", _("PayPal does not know this id. Check it, and that it is the shop's own."))
REJECTED = phrase(
    "paypal.rejected", _("PayPal refused this with the code {issue}. An owner can ask PayPal's support about it.")
)

_NOTHING_LEFT = phrase(
    "paypal.nothing_left", _("PayPal says that too little is left of this payment. Check its other refunds.")
)
_DISPUTED = phrase("paypal.disputed", _("PayPal has a dispute or chargeback on this payment. Answer that instead."))
_NOT_REFUNDABLE = phrase(
    "paypal.not_refundable", _("PayPal allows no such refund of this payment. Repay the buyer another way.")
)
_ACCOUNT = phrase(
    "paypal.account", _("The shop's PayPal account is restricted. An owner should sign in to PayPal to resolve it.")
)
_DECLINED = phrase("paypal.declined", _("The buyer's payment was declined. Ask them to pay another way."))
_NOT_APPROVED = phrase("paypal.not_approved", _("The buyer has not approved this order. Send them its link."))

BY_ISSUE = {
    "CAPTURE_FULLY_REFUNDED": _NOTHING_LEFT,
    "REFUND_AMOUNT_EXCEEDED": _NOTHING_LEFT,
    "TRANSACTION_DISPUTED": _DISPUTED,
    "REFUND_NOT_PERMITTED_DUE_TO_CHARGEBACK": _DISPUTED,
    "REFUND_TIME_LIMIT_EXCEEDED": _NOT_REFUNDABLE,
    "MAX_NUMBER_OF_REFUNDS_EXCEEDED": _NOT_REFUNDABLE,
    "PARTIAL_REFUND_NOT_ALLOWED": _NOT_REFUNDABLE,
    "REFUND_NOT_ALLOWED": _NOT_REFUNDABLE,
    "PAYER_ACCOUNT_LOCKED_OR_CLOSED": _NOT_REFUNDABLE,
    "PAYEE_ACCOUNT_RESTRICTED": _ACCOUNT,
    "PAYEE_ACCOUNT_LOCKED_OR_CLOSED": _ACCOUNT,
    "INVALID_ACCOUNT_STATUS": _ACCOUNT,
    "INSTRUMENT_DECLINED": _DECLINED,
    "TRANSACTION_REFUSED": _DECLINED,
    "PAYER_CANNOT_PAY": _DECLINED,
    "ORDER_NOT_APPROVED": _NOT_APPROVED,
    "PAYER_ACTION_REQUIRED": _NOT_APPROVED,
    "PENDING_CAPTURE": phrase("paypal.pending", _("This payment has not cleared yet. Ask again once it has.")),
    "REFUND_FAILED_INSUFFICIENT_FUNDS": phrase(
        "paypal.no_funds", _("The shop's PayPal balance is too low. Ask again after an owner has added funds.")
    ),
    "REFUND_IS_RESTRICTED": phrase(
        "paypal.other_app",
        _("Only the app that took this payment can refund it. Refund it there or in PayPal, and it will show here."),
    ),
}
