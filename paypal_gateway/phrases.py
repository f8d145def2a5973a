"""PayPal's statuses in plain words, and what to do about each kind of error."""

from collections.abc import Callable, Mapping

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from merchants.wording import Message, phrase

_OTHER_CODE = phrase("status.other", "{code}")


def code_words(family: str, labels: Mapping[str, StrOrPromise]) -> Callable[[str], Message]:
    """A code that we have no words for is shown as it is."""
    known = {code: phrase(f"{family}.{code.lower()}", label) for code, label in labels.items()}
    return lambda code: known[code]() if code in known else _OTHER_CODE(code=code)


status_in_words = code_words(
    "status",
    {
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
        "PROCESSING": _("being processed"),
        "SUCCESS": _("completed"),
        "DENIED": _("declined"),
        "CANCELED": _("cancelled"),
        "UNCLAIMED": _("not claimed yet"),
        "ONHOLD": _("held by PayPal"),
        "BLOCKED": _("blocked by PayPal"),
        "RETURNED": _("returned to the shop"),
        "DRAFT": _("draft"),
        "SCHEDULED": _("scheduled"),
        "SENT": _("unpaid"),
        "UNPAID": _("unpaid"),
        "PAYMENT_PENDING": _("pending"),
        "PARTIALLY_PAID": _("partly paid"),
        "PAID": _("paid"),
        "MARKED_AS_PAID": _("paid outside PayPal"),
        "MARKED_AS_REFUNDED": _("refunded outside PayPal"),
        "DELETED": _("deleted"),
        "ACTIVE": _("active"),
        "INACTIVE": _("inactive"),
        "APPROVAL_PENDING": _("waiting for the buyer"),
        "SUSPENDED": _("paused"),
        "SHIPPED": _("shipped"),
        "IN_TRANSIT": _("shipped"),
        "DELIVERED": _("delivered"),
        "ON_HOLD": _("held by the carrier"),
        "LOCAL_PICKUP": _("for pickup"),
    },
)
_PROCESSED = phrase("status.processed", _("processed"))


def batch_status_in_words(code: str) -> Message:
    """A batch's SUCCESS does not say that anyone was paid."""
    return _PROCESSED() if code == "SUCCESS" else status_in_words(code)


def plan_status_in_words(code: str) -> Message:
    """A plan that is only CREATED waits for nobody."""
    return status_in_words("DRAFT" if code == "CREATED" else code)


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
WRONG_FILE = phrase(
    "paypal.wrong_file", _("A file is missing or is not the one that was approved, so nothing was sent. Ask again.")
)

KEYS_REFUSED = phrase(
    "connection.keys_refused",
    _(
        "PayPal does not accept this client id and secret. Copy both again from one app, "
        "and check that the dashboard's Sandbox and Live switch matches your choice here."
    ),
)
KEYS_ARE_FOR_SANDBOX = phrase(
    "connection.keys_are_for_sandbox",
    _("These keys belong to a sandbox app. Choose Sandbox here, or switch PayPal's dashboard to Live and copy those."),
)
OUT_OF_REACH = phrase(
    "connection.out_of_reach",
    _("This server got no answer from PayPal. Try again. If it lasts, tell whoever runs the server."),
)
NO_SIMULATOR = phrase(
    "connection.no_simulator", _("The simulator is not answering. Whoever runs the server can start it.")
)
APP_TAKEN = phrase(
    "connection.app_taken",
    _("Another shop here uses this PayPal app. Limits are counted per shop, so each shop needs an app of its own."),
)
STILL_SENDING = phrase(
    "connection.still_sending",
    _("A request is under way, or its outcome is not known yet. Let it end or settle it under Attention, then retry."),
)
TRIAL_LAPSED = phrase("connection.trial_lapsed", _("The test could not be made in time. Try again."))
CONNECTION_MADE = phrase("news.connection_made", _("Another owner changed the shop's connection to PayPal."))
