"""Entries of the log as sentences."""

import json
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from approvals.catalogue import sentence_of
from approvals.models import Action
from approvals.presenters.standing import tone_of
from approvals.states import State
from audit.models import Entry
from audit.selectors import ReadableEntry, readable
from merchants.money import Money
from merchants.roles import Role
from merchants.text import isolate
from merchants.wording import Message
from paypal_gateway.models import Environment

# Each is filled from the entry's data, and {who} is its actor.
SENTENCES: dict[str, StrOrPromise] = {
    "shop.created": _("The shop was opened."),
    "member.added": _("{name} joined the shop. Role: {role}."),
    "payee.listed": _("{name} was listed as a payee."),
    "payee.changed": _("The payee {name} was changed."),
    "payee.removed": _("{name} was taken off the payee list."),
    "token.created": _("An API token was made for {name}."),
    "connection.made": _("The shop was connected to PayPal. Environment: {environment}."),
    "policy.activated": _("Version {version} of the policy was activated by {who}."),
    "policy.restored": _("{who} brought back version {restores} of the policy, as version {version}."),
    "shop.time_zone_changed": _("{who} changed the time zone from {from} to {time_zone}."),
    "log.exported": _("{who} downloaded the log as {format}."),
    "request.refused": _("A request from {who} was refused."),
    "request.refused.forbidden": _("{who} tried something that their role does not allow, and was refused."),
    "request.refused.own_request": _("{who} tried to decide on their own request, and was refused."),
    "request.refused.password_required": _("A request from {who} was refused, because no password was given."),
    "request.refused.wrong_password": _("A request from {who} was refused, because the password was wrong."),
    "request.refused.tool_off": _("A request from {who} was refused, because the tool is switched off."),
    "request.refused.invalid_policy": _("A policy from {who} was refused, because it has mistakes."),
    "request.refused.invalid_arguments": _("A request from {who} was refused, because its details were not valid."),
    "chat.override_refused": _("{who} tried to switch the policy off from the chat, and was refused."),
    "planner.model": _("{who} let the model plan, with the built-in planner standing by."),
    "planner.model_only": _("{who} let only the model plan."),
    "planner.built_in": _("{who} kept the shop's text away from the model."),
    "tool.read": _("{who} looked something up with {tool}."),
    "refund.made_outside": _("{amount} of payment {capture_id} was refunded outside Tillguard."),
    "webhook.received": _("PayPal sent the event {event_type}."),
    "action.proposed": _("{who} asked for it."),
    "action.decided.allow": _("The guard allowed it, under version {policy_version} of the policy."),
    "action.decided.needs_approval": _("The guard asked for approval, under version {policy_version} of the policy."),
    "action.decided.deny": _("The guard did not allow it, under version {policy_version} of the policy."),
    "action.confirmed": _("{who} confirmed the terms."),
    "action.approved": _("{who} approved it."),
    "action.self_approved": _("{who} approved their own request, since no one else could."),
    "action.rejected": _("{who} rejected it."),
    "action.released": _("{who} released it."),
    "action.cancelled": _("{who} cancelled it."),
    "action.resent": _("{who} asked for it to be sent again."),
    "action.dismissed": _("{who} dismissed it."),
    "action.settled": _("{who} settled it by hand: {state}."),
    "action.checking": _("It went back to be decided again."),
    "action.awaiting_confirmation": _("It began to wait for confirmation."),
    "action.pending_approval": _("It began to wait for approval."),
    "action.awaiting_release": _("It began to wait for release."),
    "action.queued": _("It was queued."),
    "action.delayed": _("It was delayed, because PayPal could not be read."),
    "action.executing": _("A worker took it up."),
    "action.uncertain": _("It is not known whether PayPal carried it out."),
    "action.submitted": _("PayPal accepted it as {paypal_id}, and has not finished."),
    "action.succeeded": _("PayPal completed it as {paypal_id}."),
    "action.failed": _("It failed, and no money moved."),
    "action.reversed": _("PayPal reversed it."),
    "action.denied": _("It was denied."),
    "action.expired": _("It expired."),
    "action.sent": _("It was sent to PayPal. Attempt: {attempt}."),
    "action.applied": _("It was carried out in the shop's own records."),
    "action.lines_voided": _("Some of its items failed or came back, and no longer count."),
    "action.held": _("It was held for a person to look at."),
    "action.reconciled": _("It was checked with PayPal: {state}."),
    "action.found_nothing": _("It was checked, and no record of it was found at PayPal."),
    "action.matched": _("It was matched with {paypal_id}, which was made outside Tillguard."),
}
_KINDS_BY_FLAG = {
    "by_hand": "action.settled",
    "local": "action.applied",
    "found_nothing": "action.found_nothing",
    "self_approved": "action.self_approved",
    "restores": "policy.restored",
}
_OTHER = _("{who} recorded {type}.")
_UNREADABLE = _("This entry cannot be read.")
_ERASED = _("(erased)")
_CHOICES = {"state": dict(State.choices), "role": dict(Role.choices), "environment": dict(Environment.choices)}


@dataclass(frozen=True, kw_only=True)
class Event:
    seq: int
    at: datetime
    type: str
    sentence: str
    tone: str = "idle"
    note: str = ""
    details: str = ""
    hash: str = ""
    about: Message | None = None
    url: str = ""


def events_of(chain: QuerySet[Entry]) -> list[Event]:
    rows = list(chain.prefetch_related("texts"))
    actions = {str(action.pk): action for action in Action.objects.filter(pk__in=_action_ids(rows))}
    return [_event(row, actions.get(row.subject)) for row in rows]


def _action_ids(rows: Iterable[Entry]) -> set[UUID]:
    ids = set()
    for row in rows:
        with suppress(ValueError):
            ids.add(UUID(row.subject))
    return ids


def _event(row: Entry, action: Action | None) -> Event:
    try:
        entry = readable(row)
        sentence = _template(entry).format_map(_values(entry))
    except (AttributeError, KeyError, TypeError, ValueError):
        # A log that was tampered with is just when this page is needed.
        return Event(seq=row.seq, at=row.at, type=row.type, sentence=str(_UNREADABLE), tone="bad", details=row.line)
    state = next((state for state in State if entry.type == f"action.{state}"), None)
    return Event(
        seq=row.seq,
        at=entry.at,
        type=entry.type,
        sentence=sentence,
        tone=tone_of(state) if state else "idle",
        note=entry.data.get("reason") or "",
        details=json.dumps(entry.data, ensure_ascii=False, indent=2),
        hash=entry.hash,
        about=sentence_of(action) if action else None,
        url=action.get_absolute_url() if action else "",
    )


def _template(entry: ReadableEntry) -> str:
    kind = next((kind for flag, kind in _KINDS_BY_FLAG.items() if entry.data.get(flag)), entry.type)
    detail = entry.data.get("decision") or entry.data.get("code")
    return str(SENTENCES.get(f"{kind}.{detail}") or SENTENCES.get(kind) or _OTHER)


def _values(entry: ReadableEntry) -> dict[str, str]:
    data = entry.data | {"type": entry.type, "who": entry.actor.get("name", "Tillguard")}
    if {"amount", "currency"} <= data.keys():
        data["amount"] = isolate(Money.parse(data["amount"], data["currency"]).display(), left_to_right=True)
    return defaultdict(lambda: "…", {name: _shown(name, value) for name, value in data.items()})


def _shown(name: str, value: Any) -> str:
    if value is None:
        return str(_ERASED)
    return str(_CHOICES.get(name, {}).get(str(value)) or isolate(str(value)))
