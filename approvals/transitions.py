"""The only way that an action changes state: one conditional UPDATE, with its log entry."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from approvals import states
from approvals.announcements import announce
from approvals.models import Action, Dispatch, Movement, Signoff
from approvals.states import State
from audit import chain
from audit.chain import Actor, Personal
from merchants.models import Delegation, Member

_MOVEMENT_STATES = {
    **dict.fromkeys((State.CHECKING, State.AWAITING_CONFIRMATION, State.PENDING_APPROVAL), Movement.State.PROPOSED),
    **dict.fromkeys((State.AWAITING_RELEASE, State.QUEUED), Movement.State.RESERVED),
    **dict.fromkeys((State.UNCERTAIN, State.SUBMITTED, State.SUCCEEDED), Movement.State.SENT),
}


class IllegalMove(Exception):
    """The state table has no such move, which is a bug in the caller."""


class Overtaken(Exception):
    """The row moved after the caller read it."""


def move(action: Action, to: State, *, actor: Actor, data: Mapping[str, Any] | None = None, **fields: Any) -> None:
    """Also writes `fields`, on the row and on `action`."""
    origin, now = State(action.state), timezone.now()
    changes = {"state": to, "moved_at": now, "notice": None, "claim": None, "dismissed": False} | fields
    if to not in states.WORKING:
        changes["grant"] = None
    with chain.locked(action.shop_id):
        if not _is_legal(action, to):
            raise IllegalMove(f"{origin} to {to}")
        if not Action.objects.filter(pk=action.pk, state=origin, claim=action.claim).update(**changes):
            raise Overtaken
        for name, value in changes.items():
            setattr(action, name, value)
        if to != State.EXECUTING:
            set_movements(action, movement_state(to))
        about = {"tool": action.tool, "from": origin.value, "state": to.value}
        known = {name: value for name in ("paypal_id", "notice") if (value := getattr(action, name))}
        amend(action, moved_seq=log(action, to.value, actor=actor, data=about | known | dict(data or {})))
        announce(action, origin=origin, actor=actor)


def amend(action: Action, **fields: Any) -> None:
    """Write fields without changing state. The caller holds the lock."""
    for name, value in fields.items():
        setattr(action, name, value)
    action.save(update_fields=list(fields))


def movement_state(state: str) -> Movement.State:
    return _MOVEMENT_STATES.get(State(state), Movement.State.VOID)


def set_movements(action: Action, state: Movement.State) -> None:
    movements = Movement.objects.filter(action=action).exclude(state=state)
    if state == Movement.State.SENT:
        movements.update(state=state, sent_at=Coalesce("sent_at", Value(timezone.now())))
    elif state == Movement.State.VOID:
        movements.update(state=state)
    else:
        movements.update(state=state, sent_at=None)


def sign_off(
    action: Action, kind: Signoff.Kind, *, member: Member, note: str, delegation: Delegation | None = None
) -> dict[str, Any]:
    """Store what a person did, and return what the log should say of it."""
    Signoff.objects.create(
        shop_id=action.shop_id,
        action=action,
        member=member,
        delegation=delegation,
        kind=kind,
        terms_hash=action.terms_hash,
        note=note,
    )
    return said_about(action, note=note, delegation=delegation)


def said_about(action: Action, *, note: str, delegation: Delegation | None = None) -> dict[str, Any]:
    """For the log: the terms, a person's words, and for whom they spoke."""
    data = {"tool": action.tool, "terms_hash": action.terms_hash} | ({"reason": Personal(note)} if note else {})
    if delegation is None:
        return data
    delegator = delegation.delegator
    return data | {"code": "as_delegate", "delegator": Personal(delegator.name), "for_member": str(delegator.pk)}


def withdraw_approvals(action: Action, *, but_not: Member | None = None) -> None:
    approvals = Signoff.objects.filter(action=action, kind=Signoff.Kind.APPROVED)
    (approvals.exclude(member=but_not) if but_not else approvals).update(stands=False)


def log(action: Action, event: str, *, actor: Actor, data: Mapping[str, Any]) -> int:
    return chain.record(action.shop_id, f"action.{event}", actor=actor, subject=str(action.pk), data=data)


def _is_legal(action: Action, to: State) -> bool:
    if to in states.MOVES.get(action.state, ()):
        return True
    if to in states.MOVES_WHILE_UNSENT.get(action.state, ()):
        return not Dispatch.objects.filter(action=action).exists()
    return action.settled_by_hand and to in states.MOVES_AFTER_SETTLING_BY_HAND.get(action.state, ())
