"""Entries of the log as sentences."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from approvals.catalogue import sentence_of
from approvals.models import Action
from approvals.presenters.sentences import SENTENCES
from approvals.presenters.standing import tone_of
from approvals.states import State
from audit.models import Entry
from audit.selectors import ReadableEntry, readable
from merchants.money import Money
from merchants.roles import Role
from merchants.text import isolate
from merchants.wording import Message, render, show_day, show_time
from paypal_gateway.models import Environment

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
    words: str = ""  # What was typed in the chat.
    note: str = ""
    facts: tuple[str, ...] = ()
    details: str = ""
    hash: str = ""
    about: Message | None = None
    url: str = ""  # Of its action's timeline.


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
        facts = tuple(_facts(entry.data))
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
        words=entry.data.get("words") or "",
        note=entry.data.get("reason") or _reason_asked(entry),
        facts=facts,
        details=json.dumps(entry.data, ensure_ascii=False, indent=2),
        hash=entry.hash,
        about=sentence_of(action) if action else None,
        url=reverse("timeline", args=[action.shop_id, action.pk]) if action else "",
    )


def _reason_asked(entry: ReadableEntry) -> str:
    arguments = entry.data.get("arguments")
    return (arguments.get("reason") or "") if isinstance(arguments, dict) else ""


def _facts(data: dict[str, Any]) -> Iterator[str]:
    """What stands under the sentence: why the guard decided so, what PayPal said, and which days were exported."""
    if checks := data.get("checks"):
        yield _("Checks passed: {passed} of {all}.").format(passed=sum(checks.values()), all=len(checks))
    for reason in [*data.get("reasons", []), data.get("notice")]:
        if isinstance(reason, dict) and reason.get("message"):
            yield render(reason["message"])
    if isinstance(paypal := data.get("paypal"), dict):
        said = (paypal.get(name) for name in ("status", "issue", "amount", "currency", "debug_id"))
        if answer := " ".join(map(str, filter(None, said))):
            yield _("PayPal's answer: {answer}").format(answer=isolate(answer, left_to_right=True))
    if "format" in data:
        for name, label in (("from", _("First day")), ("to", _("Last day"))):
            if name in data:
                yield f"{label}: {_shown('day', data[name])}"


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
    with suppress(TypeError, ValueError):
        if name == "day":
            return show_day(date.fromisoformat(value))
        if name.endswith("_at"):
            return show_time(datetime.fromisoformat(value))
    return str(_CHOICES.get(name, {}).get(str(value)) or isolate(str(value)))
