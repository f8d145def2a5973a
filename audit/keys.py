"""Handing a chain on to a new signing key."""

from audit import chain
from audit.checkpoints import signed_head
from audit.format import KEY_CHANGED, public_key_of
from audit.selectors import latest


class NotTheCurrentKey(Exception):
    """The log last changed to another key, so no verifier would accept this one's signature."""


def record_key_change(*, shop_id: str, old_key: bytes, new_public_key: bytes, actor: chain.Actor) -> int:
    """Call it for every shop before the new key is used. A repeat adds nothing, and returns the same entry's number."""
    with chain.locked(shop_id):
        if last := latest(shop_id, type=KEY_CHANGED):
            if last.data["next_key"] == new_public_key.hex():
                return last.seq
            if last.data["next_key"] != public_key_of(old_key).hex():
                raise NotTheCurrentKey(shop_id)
        handover = signed_head(shop_id, key=old_key, next_key=new_public_key.hex())
        return chain.record(shop_id, KEY_CHANGED, actor=actor, data=handover)
