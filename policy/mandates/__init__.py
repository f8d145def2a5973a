"""Mandates to start an agent from."""

from enum import StrEnum
from importlib.resources import files

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from merchants.money import Money
from merchants.text import isolate


def empty_source(currency: str) -> str:
    about = "# The stricter of this and the shop's policy decides, and what no rule covers is denied."
    return f"{about}\nversion: 1\ncurrencies: [{currency}]\n\nrules: []\n"


class Mandate(StrEnum):
    BUYER = "buyer"
    SUPPORT = "support"
    READ_ONLY = "read-only"

    @property
    def label(self) -> str:
        return {
            Mandate.BUYER: pgettext("mandate", "Buyer"),
            Mandate.SUPPORT: pgettext("mandate", "Support agent"),
            Mandate.READ_ONLY: pgettext("mandate", "Read-only"),
        }[self]

    def summary(self, currency: str) -> str:
        def shown(figure: str) -> str:
            return isolate(Money.parse(figure, currency).display(), left_to_right=True)

        buyer = _("Buys up to {alone} alone, and {week} a week. No gift cards, subscriptions or cryptocurrency.")
        support = _("Refunds up to {alone} alone, and {day} a day. Everything else waits for approval.")
        return {
            Mandate.BUYER: buyer.format(alone=shown("50"), week=shown("200")),
            Mandate.SUPPORT: support.format(alone=shown("25"), day=shown("100")),
            Mandate.READ_ONLY: _("Looks things up. Everything else is denied."),
        }[self]

    def source(self, currency: str) -> str:
        """The same figures in any currency, since there is no exchange rate. The summary shows them."""
        return (files(__name__) / f"{self.value}.yaml").read_text(encoding="utf-8").replace("USD", currency)
