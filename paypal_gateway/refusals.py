"""What to do about each of PayPal's refusals."""

from django.utils.translation import gettext_lazy as _

from merchants.wording import Message, phrase
from paypal_gateway.phrases import FORBIDDEN, REJECTED, UNKNOWN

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
_WALLET_GONE = phrase(
    "paypal.wallet_gone", _("PayPal no longer has this wallet. An owner can unlink it, and link it again.")
)
_NO_FUNDS = phrase(
    "paypal.no_funds", _("The shop's PayPal balance is too low. Ask again after an owner has added funds.")
)
_NO_PAYOUTS = phrase(
    "paypal.no_payouts", _("This PayPal account may not send payouts. An owner can ask PayPal to enable them.")
)
_UNCLAIMED = phrase(
    "paypal.unclaimed",
    _("No confirmed PayPal account has this address. The money returns after 30 days, or when the item is cancelled."),
)
_BAD_RECEIVER = phrase(
    "paypal.bad_receiver", _("This recipient's PayPal account cannot take the money. Ask them for another address.")
)
_NOT_CANCELLABLE = phrase(
    "paypal.not_cancellable", _("Only an unclaimed item of a finished batch can be cancelled. Look at its state.")
)
_NOT_HELD = phrase(
    "paypal.currency_not_held", _("The shop's PayPal account does not hold this currency. Use one that it holds.")
)
_NOT_SENT = phrase("paypal.not_sent", _("This invoice has not been sent, so there is nothing to cancel."))
_INVOICE_PAID = phrase("paypal.invoice_paid", _("This invoice has been paid. Refund its payment instead."))
_SUBSCRIPTION_STATE = phrase(
    "paypal.subscription_state", _("This subscription does not allow that at present. Look at its state.")
)
_PLAN_INACTIVE = phrase("paypal.plan_inactive", _("This plan is not active. Choose another, or make a new one."))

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
    "BILLING_AGREEMENT_NOT_FOUND": _WALLET_GONE,
    "AGREEMENT_ALREADY_CANCELLED": _WALLET_GONE,
    "NOT_ENABLED_TO_VAULT_PAYMENT_SOURCE": phrase(
        "paypal.no_vault", _("This PayPal app may not save wallets. An owner can enable the vault for it at PayPal.")
    ),
    "ORDER_NOT_APPROVED": _NOT_APPROVED,
    "PAYER_ACTION_REQUIRED": _NOT_APPROVED,
    "PENDING_CAPTURE": phrase("paypal.pending", _("This payment has not cleared yet. Ask again once it has.")),
    "REFUND_FAILED_INSUFFICIENT_FUNDS": _NO_FUNDS,
    "REFUND_IS_RESTRICTED": phrase(
        "paypal.other_app",
        _("Only the app that took this payment can refund it. Refund it there or in PayPal, and it will show here."),
    ),
    # Payouts
    "INSUFFICIENT_FUNDS": _NO_FUNDS,
    "SENDER_RESTRICTED": _ACCOUNT,
    "SENDER_EMAIL_UNCONFIRMED": phrase(
        "paypal.email_unconfirmed",
        _("The shop's address at PayPal is not confirmed. An owner should confirm it there."),
    ),
    "PAYOUT_NOT_AVAILABLE": _NO_PAYOUTS,
    "AUTHORIZATION_ERROR": FORBIDDEN,
    "NON_HOLDING_CURRENCY": _NOT_HELD,
    "RECEIVER_UNREGISTERED": _UNCLAIMED,
    "RECEIVER_UNCONFIRMED": _UNCLAIMED,
    "RECEIVER_ACCOUNT_INVALID": _BAD_RECEIVER,
    "RECEIVER_ACCOUNT_LOCKED": _BAD_RECEIVER,
    "SELF_PAY_NOT_ALLOWED": phrase("paypal.self_pay", _("This is the shop's own PayPal address. Check the payee's.")),
    "ITEM_INCORRECT_STATUS": _NOT_CANCELLABLE,
    "BATCH_NOT_COMPLETED": _NOT_CANCELLABLE,
    # Disputes
    "ACTION_NOT_ALLOWED_IN_CURRENT_DISPUTE_STATE": phrase(
        "paypal.dispute_moved", _("This dispute does not allow that at present. Open it to see what it allows.")
    ),
    "EVIDENCE_TYPE_IS_NOT_ALLOWED": phrase(
        "paypal.evidence_type", _("PayPal does not take this kind of evidence here. Send a kind that it asks for.")
    ),
    # Invoices
    "CANNOT_REMIND_INVOICE": phrase(
        "paypal.not_remindable", _("Only an invoice that is sent and unpaid can have a reminder. Look at its state.")
    ),
    "CANNOT_CANCEL_DRAFT_INVOICE": _NOT_SENT,
    "CANNOT_CANCEL_SCHEDULED_INVOICE": _NOT_SENT,
    "CANNOT_CANCEL_PAID_INVOICE": _INVOICE_PAID,
    "CANNOT_CANCEL_REFUNDED_INVOICE": _INVOICE_PAID,
    # Subscriptions
    "SUBSCRIPTION_STATUS_INVALID": _SUBSCRIPTION_STATE,
    "SUBSCRIPTION_CANNOT_BE_ACTIVATED": _SUBSCRIPTION_STATE,
    "PLAN_STATUS_INVALID": _PLAN_INACTIVE,
    "PLAN_STATUS_INACTIVE": _PLAN_INACTIVE,
    "CURRENCY_NOT_SUPPORTED_FOR_RECEIVER": _NOT_HELD,
    "USER_ACCOUNT_CLOSED": _ACCOUNT,
    # Tracking
    "INVALID_TRANSACTION_ID": UNKNOWN,
}


def hint_for(issue: str) -> Message:
    """For a code that came inside a record, such as a payout item's error."""
    return BY_ISSUE.get(issue, REJECTED)(issue=issue)
