"""The columns by which an entry is found, read from its data when it is written."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from audit.models import Entry

_AMOUNT = re.compile(r"-?[0-9]{1,13}(\.[0-9]{1,2})?")
_PAYPAL_ID = re.compile(r"[A-Z0-9][A-Z0-9-]{5,63}")
_NOT_TARGETS = {"paypal_id", "event_id", "request_id"}


def finders(*, shop_id: str, subject: str, actor: Mapping[str, Any], data: Mapping[str, Any]) -> dict[str, Any]:
    """An entry takes the amount and the target that it lacks from the one before it on the same subject."""
    arguments = data.get("arguments")
    details = {**arguments, **data} if isinstance(arguments, Mapping) else data
    ids = {name: value for name, value in details.items() if name.endswith("_id") and _is(_PAYPAL_ID, value)}
    decision = data.get("decision")
    found = {
        "person": "" if actor["kind"] == "system" else actor["id"],
        "decision": decision if isinstance(decision, str) else "",
        "hundredths": _hundredths(details),
        "paypal_id": ids.get("paypal_id", ""),
        "target_id": next((value for name, value in ids.items() if name not in _NOT_TARGETS), ""),
    }
    if not subject:
        return found
    earlier = Entry.objects.filter(shop_id=shop_id, subject=subject)
    for name, value in (earlier.order_by("-seq").values("hundredths", "target_id").first() or {}).items():
        found[name] = found[name] or value
    if found["decision"] and not found["person"]:
        found["person"] = earlier.order_by("seq").values_list("person", flat=True).first() or ""
    return found


def is_amount(value: Any) -> bool:
    return _is(_AMOUNT, value)


def _hundredths(details: Mapping[str, Any]) -> int | None:
    """Its own amount, or the total of its items."""
    items = details.get("items")
    parts = items if "amount" not in details and isinstance(items, list) else [details]
    amounts = [part["amount"] for part in parts if isinstance(part, Mapping) and is_amount(part.get("amount"))]
    return abs(sum(int(Decimal(amount) * 100) for amount in amounts)) if amounts else None


def _is(pattern: re.Pattern[str], value: Any) -> bool:
    return isinstance(value, str) and bool(pattern.fullmatch(value))
