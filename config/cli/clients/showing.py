"""An action as lines of text."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from agent.api_client import Document

_NEXT = {
    "awaiting_confirmation": ("Whoever asked confirms it with", "confirm"),
    "pending_approval": ("A manager or an owner approves it with", "approve"),
    "awaiting_release": ("A manager or an owner releases it with", "release"),
}


def row(action: "Document") -> str:
    return f"{action['id']}  {action['state']:<21}  {action['requester']['name']}: {action['summary']}"


def details(action: "Document") -> Iterator[str]:
    """Everything that an approver signs for: each argument is shown, and none is shortened."""
    requester = action["requester"]
    yield action["summary"]
    fields = [
        ("id", action["id"]),
        ("state", action["state"]),
        ("asked by", requester["name"] + (" (an agent: its words are unverified)" if requester["is_agent"] else "")),
        ("asked at", action["created_at"]),
        ("expires at", action["expires_at"]),
        ("tool", action["tool"]),
        *(("argument", f"{name} = {value}") for name, value in _flattened(action["arguments"])),
        *(("because", f"{reason['message']} [{reason['code']}]") for reason in action["reasons"]),
        *(("warning", warning) for warning in action["warnings"]),
        ("notice", action["notice"] and action["notice"]["message"]),
        ("rejected as", action["rejection_reason"]),
        ("PayPal id", action["paypal_id"]),
        ("link", (action["result"] or {}).get("approval_url")),
        ("terms hash", action["terms_hash"]),
    ]
    yield from (f"  {label:<12}{value}" for label, value in fields if value)


def next_step(action: "Document") -> Iterator[str]:
    if action["state"] in _NEXT:
        who, command = _NEXT[action["state"]]
        yield f"{who}: tillguard actions {command} {action['id']} --terms-hash {action['terms_hash']}"


def in_brief(record: "Document") -> str:
    """A row of a read tool's list."""
    return "  ".join(f"{name}={value}" for name, value in _flattened(record) if value != "")


def _flattened(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict | list):
        for part, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _flattened(inner, f"{name}.{part}" if name else str(part))
    elif value is not None:
        yield name, value
