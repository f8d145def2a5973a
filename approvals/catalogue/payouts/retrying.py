"""Which of a batch's items can be paid again."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from approvals import states
from approvals.models import Action, Channel
from approvals.states import State
from paypal_gateway.models import PayoutItem

# An item that was cancelled or sent back did not fail: someone chose that.
_FAILED = {"FAILED", "DENIED", "BLOCKED"}
_AGAIN = "again"
_TRUSTED = {State.SUBMITTED, State.SUCCEEDED, State.FAILED}
_STANDING = states.OPEN | {State.SUCCEEDED, State.REVERSED}


@dataclass(frozen=True, kw_only=True)
class Retry:
    items: list[dict[str, Any]]  # Those that failed, and that no later request covers.
    key: str  # For the request that would cover them.
    latest: Action | None


def retry_of(action: Action) -> Retry | None:
    """None unless PayPal's own record shows items that failed."""
    failed = [action.arguments["items"][item["position"]] for item in _shown(action) if item["status"] in _FAILED]
    if not failed or not action.connection.is_active:
        return None
    prefix = f"{_AGAIN}:{action.pk}:"
    # By anyone, since a key is only its requester's.
    later = Action.objects.filter(tool=action.tool, channel=Channel.FORM, idempotency_key__startswith=prefix)
    tries = list(later.order_by("created_at"))
    # One whose items failed in their turn makes its own offer. One that PayPal refused outright cannot.
    standing = [one for one in tries if one.state in _STANDING or one.settled_by_hand or _shown(one)]
    covered = Counter(_terms(item) for one in standing for item in one.arguments["items"])
    left = Counter(map(_terms, failed)) - covered
    return Retry(
        items=[dict(terms) for terms in left.elements()],
        key=f"{prefix}{len(tries)}",
        latest=tries[-1] if tries else None,
    )


def is_overtaken(action: Action) -> bool:
    """Whether this pays again an item that PayPal has since paid, or is paying. It may have no invoice to tell by."""
    word, _, rest = action.idempotency_key.partition(":")
    if (action.channel, word) != (Channel.FORM, _AGAIN):
        return False
    first = Action.objects.get(pk=rest.partition(":")[0])
    void = {item["position"] for item in (first.result or {}).get("items", ()) if item["status"] in PayoutItem.VOID}
    unpaid = Counter(_terms(item) for position, item in enumerate(first.arguments["items"]) if position in void)
    return bool(Counter(map(_terms, action.arguments["items"])) - unpaid)


def _shown(action: Action) -> list[dict[str, Any]]:
    """PayPal's items, unless they differ from the terms or a person's word stands in their place."""
    is_mismatch = action.notice and action.notice["code"] == "mismatch"
    is_trusted = action.state in _TRUSTED and not (action.settled_by_hand or is_mismatch)
    return list((action.result or {}).get("items", ())) if is_trusted else []


def _terms(item: dict[str, Any]) -> tuple[tuple[str, Any], ...]:
    return tuple(sorted(item.items()))
