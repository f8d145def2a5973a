"""What the areas share whose pages and cards show a read tool's own document."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext as _

from approvals.areas.base import Document, Panel, Row
from approvals.catalogue import READ_TOOLS
from approvals.catalogue.base import NotInMirror
from approvals.catalogue.figures import money_of
from approvals.models import Action
from approvals.states import State
from merchants.errors import NotFound
from paypal_gateway.connections import active_connection
from paypal_gateway.models import Connection
from policy.signals.scanner import scan


def row_of(document: Document, **fields: Any) -> Row:
    return Row(
        id=document["id"],
        amount=money_of(document) if "amount" in document else None,
        at=datetime.fromisoformat(document["created_at"]),
        has_instructing_text=bool(scan("\n".join(document["third_party"].values()))),
        **fields,
    )


def shown(tool_name: str, connection: Connection | None = None, **arguments: str) -> Document:
    """Raises NotFound."""
    tool = READ_TOOLS[tool_name]
    try:
        return tool.run(connection or active_connection(), tool.parse(arguments))
    except NotInMirror:
        raise NotFound("not_found", _("This shop has nothing with that id at PayPal.")) from None


def concerning(id_name: str, record_id: str) -> Q:
    return Q(paypal_id=record_id) | Q(**{f"arguments__{id_name}": record_id})


def on_card(action: Action, *, area: str, tool: str, id_name: str, row: Callable[[Document], Row]) -> Panel | None:
    """The record that an action names or made, as it is now, with the link that its buyer needs."""
    record_id = action.arguments.get(id_name) or action.paypal_id
    if not record_id:
        return None
    try:
        document = shown(tool, action.connection, **{id_name: record_id})
    except NotFound:
        return None
    link = document.get("payer_url") or document.get("approval_url")
    data = {
        "row": row(document),
        "url": reverse("record", args=[action.shop_id, area, record_id]),
        "link": link if action.state == State.SUCCEEDED else None,
        "document": document,
    }
    return Panel("areas/record_card.html", data)
