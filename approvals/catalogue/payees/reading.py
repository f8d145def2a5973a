"""The payee list as it stands."""

from typing import Any

from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from approvals.catalogue import documents
from approvals.catalogue.arguments import Paged
from approvals.catalogue.base import ReadTool
from audit.format import timestamp
from merchants.models import Payee
from merchants.wording import Message, phrase
from paypal_gateway.models import Connection

_LIST = phrase("list_payees", _("Payees shown: {count}."))


class ListPayees(ReadTool[Paged]):
    name = "list_payees"
    description = _("List the shop's payees, with their names and addresses.")
    arguments = Paged

    def run(self, connection: Connection, arguments: Paged) -> dict[str, Any]:
        return documents.page_of(Payee.objects.order_by(Lower("name"), "pk"), arguments, summary)

    def sentence(self, result: dict[str, Any]) -> Message:
        return _LIST(count=len(result["results"]))


def summary(payee: Payee) -> dict[str, Any]:
    """The shop's own, approved text, so none of it is a third party's."""
    return {
        "id": str(payee.pk),
        "name": payee.name,
        "address": payee.address,
        "category": payee.category,
        "merchant_category_code": payee.merchant_category_code or None,
        "listed_at": timestamp(payee.listed_at),
        "address_changed_at": payee.address_changed_at and timestamp(payee.address_changed_at),
    }
