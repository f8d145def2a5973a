"""Which of a batch's items can be paid again."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from approvals import states
from approvals.models import Action, Channel
from approvals.states import State

# An item that was cancelled or sent back did not fail: someone chose that.
_FAILED = {"FAILED", "DENIED", "BLOCKED"}
_TRUSTED = {State.SUBMITTED, State.SUCCEEDED, State.FAILED}


@dataclass(frozen=True, kw_only=True)
class Retry:
    items: list[dict[str, Any]]  # Those that failed, and that no later request covers.
    key: str  # For the request that would cover them.
    latest: Action | None


def retry_of(action: Action) -> Retry | None:
    """None unless PayPal's own record shows items that failed."""
    shown = (action.result or {}).get("items", ()) if action.state in _TRUSTED and not action.settled_by_hand else ()
    failed = [action.arguments["items"][item["position"]] for item in shown if item["status"] in _FAILED]
    if not failed or not action.connection.is_active:
        return None
    prefix = f"again:{action.pk}:"
    # By anyone, since a key is only its requester's.
    later = Action.objects.filter(tool=action.tool, channel=Channel.FORM, idempotency_key__startswith=prefix)
    tries = list(later.order_by("created_at"))
    # One that failed in its turn makes its own offer.
    standing = [one for one in tries if one.state in states.OPEN | states.SENT]
    covered = Counter(_terms(item) for one in standing for item in one.arguments["items"])
    left = Counter(map(_terms, failed)) - covered
    return Retry(
        items=[dict(terms) for terms in left.elements()],
        key=f"{prefix}{len(tries)}",
        latest=tries[-1] if tries else None,
    )


def _terms(item: dict[str, Any]) -> tuple[tuple[str, Any], ...]:
    return tuple(sorted(item.items()))
