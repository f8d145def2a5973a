"""Signed statements of where a shop's chain ends. Only `web` holds the key."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.utils import timezone

from audit import chain
from audit.format import VERSION, public_key_of, sign, timestamp
from audit.models import Head
from audit.selectors import latest


def checkpoint(shop_id: str) -> dict[str, Any]:
    return {"checkpoint": signed_head(shop_id, key=settings.KEYS["checkpoint"])}


def hand_out(*, shop_id: str, actor: chain.Actor) -> dict[str, Any]:
    """It does not count its own entry, so it also fits an export that was taken just before."""
    with chain.locked(shop_id):
        signed = checkpoint(shop_id)
        data = {name: signed["checkpoint"][name] for name in ("size", "head")}
        chain.record(shop_id, "checkpoint.downloaded", actor=actor, subject=_taken_by(actor), data=data)
    return signed


def last_taken_at(*, shop_id: str, actor: chain.Actor) -> datetime | None:
    entry = latest(shop_id, subject=_taken_by(actor))
    return entry.at if entry else None


def signed_head(shop_id: str, *, key: bytes, **more: str) -> dict[str, Any]:
    head = Head.objects.get(shop_id=shop_id)
    fields = {
        "v": VERSION,
        "shop": shop_id,
        "size": head.size,
        "head": head.hash,
        "at": timestamp(timezone.now()),
        "public_key": public_key_of(key).hex(),
    }
    return sign(fields | more, key=key)


def file_name(signed: dict[str, Any]) -> str:
    return "{shop}-checkpoint-{size}.json".format_map(signed["checkpoint"])


def _taken_by(actor: chain.Actor) -> str:
    return f"checkpoints:{actor.id}"
