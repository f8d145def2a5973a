"""Writing to a shop's chain, and the lock that every write for a shop takes first."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from audit.finders import finders
from audit.format import VERSION, canonical, keyed_digest, sha256, timestamp
from audit.models import Entry, Head, PersonalText

_READ_THE_HEAD = "SELECT size, hash FROM audit_head WHERE shop_id = %s"
_locked_head: ContextVar[Head | None] = ContextVar("locked_head", default=None)


@dataclass(frozen=True)
class Personal:
    """Marks text, at any depth of an entry's data, that must stay erasable."""

    text: str


@dataclass(frozen=True, kw_only=True)
class Actor:
    kind: str
    id: str
    role: str = ""
    name: str = ""


def system(name: str) -> Actor:
    return Actor(kind="system", id=name)


def start(shop_id: str) -> None:
    Head.objects.create(shop_id=shop_id)


@contextmanager
def locked(shop_id: str) -> Iterator[None]:
    """A transaction in which nobody else writes for this shop. It may be entered again from inside."""
    with _head_of(shop_id):
        yield


@contextmanager
def _head_of(shop_id: str) -> Iterator[Head]:
    if held := _locked_head.get():
        if held.shop_id != shop_id:
            raise RuntimeError(f"Locking {shop_id} while holding {held.shop_id} could deadlock.")
        yield held
        return
    with transaction.atomic():
        head = _lock(shop_id)
        token = _locked_head.set(head)
        try:
            yield head
        finally:
            _locked_head.reset(token)


def _lock(shop_id: str) -> Head:
    """In plain SQL, since every write begins here and the ORM takes longer to build it than the database to run it."""
    # SQLite has no row locks, but its IMMEDIATE transaction has already shut out every other writer.
    locking = " FOR UPDATE" if connection.features.has_select_for_update else ""
    with connection.cursor() as cursor:
        cursor.execute(_READ_THE_HEAD + locking, [shop_id])
        rows = cursor.fetchall()
    if not rows:
        raise Head.DoesNotExist(f"{shop_id} has no chain.")
    return Head(shop_id=shop_id, size=rows[0][0], hash=rows[0][1])


def holds_a_lock() -> bool:
    return _locked_head.get() is not None


def record(shop_id: str, event: str, *, actor: Actor, subject: str = "", data: Mapping[str, Any] | None = None) -> int:
    """Append an entry, in the caller's transaction when it holds the lock, and return its number."""
    texts: list[PersonalText] = []
    who = {"kind": actor.kind, "id": actor.id}
    person = {"role": actor.role, "name": Personal(actor.name)} if actor.role else {}
    content = _without_personal_text({"actor": who | person, "data": data or {}}, texts)
    with _head_of(shop_id) as head:
        seq, now = head.size + 1, timezone.now()
        position = {"v": VERSION, "seq": seq, "at": timestamp(now), "shop": shop_id, "prev": head.hash}
        line = canonical(position | {"type": event, "subject": subject} | content)
        found_by = {"type": event, "subject": subject} | finders(shop_id=shop_id, subject=subject, **content)
        entry = Entry.objects.create(shop_id=shop_id, seq=seq, at=now, line=line.decode(), **found_by)
        for text in texts:
            text.entry = entry
        PersonalText.objects.bulk_create(texts)
        if not Head.objects.filter(shop_id=shop_id, hash=head.hash).update(size=seq, hash=sha256(line)):
            raise RuntimeError("The chain's end is not where the lock left it. Was a savepoint rolled back inside?")
        head.size, head.hash = seq, sha256(line)
    return seq


def _without_personal_text(value: Any, texts: list[PersonalText]) -> Any:
    if isinstance(value, Personal):
        key = secrets.token_hex(16)
        texts.append(PersonalText(key=key, text=value.text))
        return {"digest": keyed_digest(value.text, key=key)}
    if isinstance(value, Mapping):
        return {name: _without_personal_text(item, texts) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_personal_text(item, texts) for item in value]
    return value
