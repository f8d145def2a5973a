"""The shop's own values for an argument: its currencies, its objects, its payees and their categories."""

from typing import Any

from agent.tool_form.fields import Argument, Choices
from approvals.access import active_policy
from approvals.areas import areas_for
from approvals.areas.base import Row
from approvals.catalogue import READ_TOOLS
from approvals.catalogue.base import WriteTool
from approvals.catalogue.terms import Kind
from merchants.models import Member, Payee
from merchants.money import EXPONENTS
from merchants.text import isolate
from paypal_gateway.connections import active_connection
from paypal_gateway.models import PayoutItem

_MOST_OBJECTS = 200


def known_values(argument: Argument, *, tool: WriteTool[Any], member: Member) -> Choices:
    if argument.kind is Kind.CURRENCY:
        return currencies()
    if argument.name == "category":
        return list(Payee.objects.order_by("category").values_list("category", "category").distinct())
    if argument.name == "payout_item_id":
        return _unclaimed_items()
    if argument.kind is Kind.ID:
        return _objects(argument.name, member)
    names_a_payee = any(tool.effects) or (argument.name == "address" and not tool.name.startswith("add_"))
    if argument.kind is Kind.ADDRESS and names_a_payee:
        return list(Payee.objects.order_by("name").values_list("address", "name"))
    return []


def currencies() -> Choices:
    return [(code, code) for code in active_policy().currencies or sorted(EXPONENTS)]


def _objects(id_name: str, member: Member) -> Choices:
    for area in areas_for(member):
        # An area's objects may also name others, as a plan names its product.
        if any(one.get(id_name) == one["id"] for one in _listed(area.list_tool, 1)):
            return [(one["id"], _in_a_line(area.row(one))) for one in _listed(area.list_tool, _MOST_OBJECTS)]
    return []


def _unclaimed_items() -> Choices:
    items = PayoutItem.objects.filter(connection=active_connection(), status=PayoutItem.UNCLAIMED).order_by("-pk")
    rows = (Row(id=item.paypal_id, title=item.receiver, amount=item.amount) for item in items[:_MOST_OBJECTS])
    return [(row.id, _in_a_line(row)) for row in rows]


def _listed(tool_name: str, count: int) -> list[dict[str, Any]]:
    tool = READ_TOOLS[tool_name]
    results: list[dict[str, Any]] = tool.run(active_connection(), tool.parse({"page_size": count}))["results"]
    return results


def _in_a_line(row: Row) -> str:
    parts = (row.title, row.amount and row.amount.display(), row.status, row.id)
    return " · ".join(isolate(str(part)) for part in parts if part)
