"""The hash that confirmations, approvals and the grant all name, and the grant itself."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings

from approvals.models import Action
from approvals.states import State
from audit.format import canonical, is_signed, keyed_digest, sha256, sign, timestamp
from audit.selectors import entries

GRANT_LIFETIME = timedelta(hours=1)
_ENDINGS = [f"action.{state}" for state in (State.DENIED, State.REJECTED, State.CANCELLED, State.EXPIRED, State.FAILED)]


def hash_terms(action: Action) -> str:
    connection = action.connection
    terms = {
        "v": 1,
        "action": str(action.pk),
        "shop": action.shop_id,
        "connection": [connection.pk, connection.environment, connection.client_id],
        "requester": action.requester_id,
        "tool": action.tool,
        "provenance": str(action.provenance),
        # As one keyed digest: the hash is in the log for ever, and must not let anyone guess erased text.
        "arguments": keyed_digest(canonical(action.arguments).decode(), key=action.digest_key),
    }
    return sha256(canonical(terms))


def has_ended(action: Action) -> bool:
    """By the log, which an edit to the row cannot undo."""
    return entries(action.shop_id).filter(subject=str(action.pk), type__in=_ENDINGS).exists()


def sign_grant(action: Action, *, approver_ids: Iterable[int], now: datetime) -> dict[str, Any]:
    grant = {
        "v": 1,
        "terms_hash": action.terms_hash,
        "policy_version": action.policy_version.number,
        "approvers": sorted(approver_ids),
        "approver_role": action.approver_role,
        "expires_at": timestamp(now + GRANT_LIFETIME),
    }
    return sign(grant, key=settings.KEYS["grant"])


def verified_grant(action: Action) -> dict[str, Any] | None:
    """The action's grant, if it is genuine and is for the terms that the row holds now."""
    grant: dict[str, Any] = action.grant
    if is_signed(grant, public_key=settings.KEYS["grant_public"]) and grant["terms_hash"] == hash_terms(action):
        return grant
    return None
