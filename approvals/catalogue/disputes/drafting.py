"""An answer to a buyer, put together from facts. It promises no money, and states nothing that PayPal does not show."""

import unicodedata
from collections.abc import Iterator
from datetime import datetime

from babel.lists import format_list
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from approvals.catalogue.disputes.case import NOT_AS_DESCRIBED, NOT_RECEIVED, Case
from merchants.wording import render, show_day
from paypal_gateway.dispute_words import reason_in_words
from paypal_gateway.writes.carriers import carrier_name

# So that the longest draft still fits in one of PayPal's messages.
_MOST_LISTED, _LONGEST_NAME = 3, 64
_MOST_MESSAGES = 6

_UNRECOGNISED = gettext_lazy(
    "We are sorry for the worry. Could someone who shares your account or card have placed this order?"
)
_REPLIES = {
    NOT_RECEIVED: gettext_lazy(
        "We are sorry that your order has not reached you. Please confirm your address, so we can look into it."
    ),
    NOT_AS_DESCRIBED: gettext_lazy(
        "We are sorry that it was not what you expected. Please send us a photo, and tell us what is different."
    ),
    "UNAUTHORISED": _UNRECOGNISED,
    "UNAUTHORIZED": _UNRECOGNISED,
    "CREDIT_NOT_PROCESSED": gettext_lazy(
        "We are sorry for the wait. Please tell us which refund you are expecting, so we can look into it."
    ),
    "DUPLICATE_TRANSACTION": gettext_lazy(
        "We are sorry for the trouble. Please send us the references of both charges, so we can compare them."
    ),
    "INCORRECT_AMOUNT": gettext_lazy(
        "We are sorry for the trouble. Please tell us the amount that you expected, so we can check it."
    ),
    "PAYMENT_BY_OTHER_MEANS": gettext_lazy(
        "We are sorry for the trouble. Please send us the receipt of your other payment, so we can check it."
    ),
    "CANCELED_RECURRING_BILLING": gettext_lazy(
        "We are sorry for the trouble. Please tell us when and how you cancelled, so we can check it."
    ),
}
_ANY_OTHER = gettext_lazy("We are sorry for the trouble. Please tell us more about what went wrong.")


def buyers_language(case: Case) -> str:
    """By the script of their latest words or, if they wrote none, of their name."""
    for text in [*reversed(case.dispute.buyers_messages), case.buyer]:
        # Whole words, so that a tracking number or a link in an Arabic message counts for nothing.
        words = [word for word in text.split() if not any(sign.isdigit() or sign in "/@" for sign in word)]
        initials = [next(filter(str.isalpha, word), "") for word in words]
        scripts = [unicodedata.name(letter, "").startswith("ARABIC") for letter in initials if letter]
        if scripts:
            return "ar" if 3 * sum(scripts) >= len(scripts) else "en"
    return "en"


def draft(case: Case) -> str:
    with translation.override(buyers_language(case)):
        paragraphs = [
            _("Hello {name},").format(name=_short(case.buyer)) if case.buyer else _("Hello,"),
            " ".join([_("Thank you for getting in touch."), *_facts(case)]),
            str(_REPLIES.get(case.dispute.reason, _ANY_OTHER)),
            _("Kind regards,") + f"\n{case.dispute.shop.name}",
        ]
    return "\n\n".join(paragraphs)


def for_the_writer(case: Case) -> str:
    """All that a model needs in order to write the answer. It must have no tools while it reads this."""
    dispute = case.dispute
    with translation.override("en"):
        lines = [
            f"Shop: {dispute.shop.name}",
            f"Buyer: {_short(case.buyer)}",
            f"Buyer's language: {translation.get_language_info(buyers_language(case))['name']}",
            f"Dispute: {dispute.amount}, {render(reason_in_words(dispute.reason or 'OTHER'))}",
            "Facts, as the shop would tell the buyer:",
            *_facts(case),
            "Messages, oldest first:",
            *(
                f"{one['by'].capitalize()}: {' '.join(one['text'].split())}"
                for one in dispute.messages[-_MOST_MESSAGES:]
            ),
        ]
    return "\n".join(lines)


def _facts(case: Case) -> Iterator[str]:
    if payment := case.payment:
        yield _("We received your payment of {amount} on {date}.").format(
            amount=payment.amount, date=_day(payment.created_at)
        )
        items = [f"{_short(one['quantity'])} × {_short(one['name'])}" for one in payment.items]
        if items:
            shown = items[:_MOST_LISTED] + ([_("other items")] if items[_MOST_LISTED:] else [])
            yield _("It was for {items}.").format(items=format_list(shown, locale=translation.get_language()))
    for tracker in case.trackers[-_MOST_LISTED:]:
        number, carrier = _short(tracker["number"]), _short(carrier_name(tracker["carrier"]))
        if carrier:
            yield _("It was sent with {carrier}, under the tracking number {number}.").format(
                carrier=carrier, number=number
            )
        else:
            yield _("It was sent under the tracking number {number}.").format(number=number)
    for refund in case.refunds[-_MOST_LISTED:]:
        yield _("We refunded {amount} on {date}, under the reference {id}.").format(
            amount=refund.amount, date=_day(refund.created_at), id=refund.paypal_id
        )


def _day(moment: datetime) -> str:
    return show_day(timezone.localdate(moment))


def _short(text: object) -> str:
    line = " ".join(str(text).split())
    return line if len(line) <= _LONGEST_NAME else f"{line[:_LONGEST_NAME]}…"
