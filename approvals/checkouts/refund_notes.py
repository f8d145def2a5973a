"""A word for the customer about their refund."""

from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from approvals.models import Action
from approvals.states import State
from merchants.money import Money
from merchants.text import isolate
from merchants.wording import show_day


@dataclass(frozen=True)
class Note:
    language: str
    text: str


def notes_about(action: Action) -> list[Note]:
    """In every language, the shop's first. Only PayPal's own record of a refund is passed on to a customer."""
    if action.state not in {State.SUCCEEDED, State.SUBMITTED} or action.settled_by_hand or not action.result:
        return []
    languages = sorted(dict(settings.LANGUAGES), key=lambda language: language != action.shop.language)
    return [Note(language, _text(action, action.result, language)) for language in languages]


def _text(action: Action, refund: dict[str, str], language: str) -> str:
    with translation.override(language):
        if action.state == State.SUCCEEDED:
            text = _(
                "{shop} refunded {amount} to you through PayPal on {date}. The refund is complete, and may take "
                "a few days to show on your statement. Reference: {reference}"
            )
        else:
            text = _(
                "{shop} sent you a refund of {amount} through PayPal on {date}. It is still pending at PayPal, "
                "so the money has not reached you yet. Reference: {reference}"
            )
        values = {
            "shop": action.shop.name,
            "amount": Money.parse(refund["amount"], refund["currency"]).display(),
            "reference": refund["refund_id"],
        }
        if translation.get_language_bidi():
            values = {name: isolate(value, left_to_right=name != "shop") for name, value in values.items()}
        day = datetime.fromisoformat(refund["created_at"]).astimezone(action.shop.zone).date()
        return text.format(**values, date=show_day(day))
