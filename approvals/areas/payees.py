"""The payee list."""

from datetime import datetime

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from approvals import states
from approvals.areas.base import Area, Detail, Document, Offer, Panel, Row
from approvals.catalogue.payees import AddPayee, ListPayees, RemovePayee, UpdatePayee, summary
from approvals.catalogue.payouts.directory import Directory
from approvals.catalogue.payouts.paying import CreatePayout
from approvals.catalogue.payouts.reviewing import NEW_ADDRESS_FOR
from approvals.models import Action, Movement
from merchants.errors import NotFound
from merchants.models import FormerAddress, Member, Payee

_CHANGES = (AddPayee.name, UpdatePayee.name, RemovePayee.name)
_CATEGORY_HINT = _("The policy's rules go by this word, so spell it as they do.")


def _row(payee: Document) -> Row:
    changed_at = payee["address_changed_at"]
    is_new = changed_at and datetime.fromisoformat(changed_at) > timezone.now() - NEW_ADDRESS_FOR
    return Row(
        id=payee["id"],
        title=payee["name"],
        about=f"{payee['address']} · {payee['category']}",
        status=_("Address changed") if is_new else "",
        tone="wait",
    )


def _detail(member: Member, payee_id: str) -> Detail:
    is_an_id = payee_id.isascii() and payee_id.isdecimal() and len(payee_id) < 10
    payee = Payee.objects.filter(pk=payee_id).first() if is_an_id else None
    if payee is None:
        raise NotFound("not_found", _("There is no such payee."))
    former = list(FormerAddress.objects.filter(payee=payee).exclude(address=payee.address).order_by("-pk"))
    addresses = list(dict.fromkeys(one.address for one in former))
    paying = Movement.objects.filter(payee__in=Directory().mailboxes([payee.address])).values("action")
    return Detail(
        row=_row(summary(payee)),
        panel=Panel("areas/payees/detail.html", {"payee": payee, "former": addresses}),
        offers=[
            Offer(CreatePayout.name, _("Pay"), {"items.0.recipient": payee.address}),
            Offer(UpdatePayee.name, _("Change"), {"address": payee.address}),
            Offer(RemovePayee.name, _("Remove"), {"address": payee.address}),
        ],
        actions=Q(pk__in=paying) | Q(tool__in=_CHANGES, arguments__address__in=[payee.address, *addresses]),
    )


def _before_panel(action: Action) -> Panel | None:
    """Whom the change is about, as the list had them."""
    before = (action.result or {}).get("before")
    if action.state in states.OPEN and (payee := Payee.objects.filter(address=action.arguments["address"]).first()):
        before = summary(payee)
    return Panel("areas/payees/before.html", before, subjects=[before["name"]]) if before else None


AREAS = (
    Area(
        slug="payees",
        label=_("Payees"),
        icon="people",
        empty=_("List the people and firms that the shop pays, and you can pay them by name."),
        list_tool=ListPayees.name,
        row=_row,
        detail=_detail,
        offers=[Offer(AddPayee.name, _("Add a payee"))],
        card_panels={
            AddPayee.name: lambda action: Panel(subjects=[action.arguments["name"]]),
            **dict.fromkeys((UpdatePayee.name, RemovePayee.name), _before_panel),
        },
        labels={
            "add_payee.name": _("Name"),
            "update_payee.name": _("New name"),
            "address": _("PayPal address"),
            "new_address": _("New address"),
            "update_payee.category": _("New category"),
            "merchant_category_code": _("Merchant category code"),
        },
        hints={
            "add_payee.address": _("The email address of their PayPal account."),
            "add_payee.category": _CATEGORY_HINT,
            "update_payee.category": _CATEGORY_HINT,
            "merchant_category_code": _("Four digits, if the policy uses them."),
        },
        checks={
            "name_taken": _("No other payee has this name"),
            "address_taken": _("No other payee has this address"),
            "no_change": _("It changes something"),
        },
    ),
)
