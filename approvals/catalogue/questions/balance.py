"""What the PayPal account holds."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from approvals.catalogue import figures
from approvals.catalogue.arguments import Arguments
from approvals.catalogue.base import ReadTool
from merchants.wording import Message, phrase
from paypal_gateway.models import Connection, Feed
from paypal_gateway.selectors import balances
from paypal_gateway.sync.scheduling import read_now

_BALANCE = phrase("get_balance", _("The PayPal balance is {amounts}."))
_EMPTY = phrase("get_balance.empty", _("The PayPal account holds nothing."))
_WITHHELD = phrase("get_balance.withheld", _("Of that, PayPal is holding back {amounts}."))
_AS_OF = phrase("get_balance.as_of", _("This is PayPal's figure for {at}; it can be up to 3 hours behind."))
_NOT_GIVEN = phrase("get_balance.not_given", _("PayPal has not given the balance yet."))


class NoArguments(Arguments):
    pass


class GetBalance(ReadTool[NoArguments]):
    name = "get_balance"
    description = _("Show the PayPal account's balance.")
    arguments = NoArguments

    def run(self, connection: Connection, arguments: NoArguments) -> dict[str, Any]:
        read_now(connection, Feed.BALANCES)
        rows = balances(connection)
        return {
            "total": figures.per_currency(row.amount for row in rows),
            "available": figures.per_currency(row.available for row in rows if row.available),
            "withheld": figures.per_currency(row.withheld for row in rows),
            **figures.freshness(connection, Feed.BALANCES),
        }

    def sentence(self, result: dict[str, Any]) -> Message:
        freshness = figures.how_fresh(result, Feed.BALANCES, read=_AS_OF, unread=_NOT_GIVEN)
        if not result["as_of"]:
            return freshness
        total = figures.if_any(_BALANCE, result["total"]) or _EMPTY()
        return figures.paragraph(total, figures.if_any(_WITHHELD, result["withheld"]), freshness)
