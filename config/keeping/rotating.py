"""Replacing one key, in steps of which each can be repeated.

The new key is stored first, as `NAME.next`. One transaction then carries everything over and retires the old key, after
which nothing starts with it. Last, the new key takes its place.
"""

import os
import secrets
from pathlib import Path

from django.db import transaction

from audit.format import sha256
from audit.models import RetiredKey
from config import keys
from config.keeping.files import CannotKeep, is_the_hosts, write_key
from config.keeping.readiness import is_retired
from config.keeping.rekeying import CARRY_OVER


def next_variable(name: str) -> str:
    return keys.variable(f"next_{name}")


def successor(name: str, data_dir: Path) -> bytes | None:
    """None when one has yet to be made. It changes nothing, so every key can be checked before any is rotated."""
    old, pending = keys.read([name], data_dir)[name], f"{name}.next"
    if (data_dir / "keys" / pending).exists():
        return keys.read([pending], data_dir)[pending]
    if os.environ.get(next_variable(name)):
        new = keys.read([f"next_{name}"], data_dir)[f"next_{name}"]
        if new == old or is_retired(new):
            raise CannotKeep(f"{next_variable(name)} holds a key that is in use or was. Put a new one there.")
        return new
    if is_the_hosts(name, data_dir):
        raise CannotKeep(
            f"The {name} key comes from the environment or a read-only file, so Tillguard cannot store a new one. "
            f"Make one with `openssl rand -hex 32`, keep it safe, and run this again with it in {next_variable(name)}."
        )
    return None


def rotate(name: str, data_dir: Path) -> dict[str, bytes]:
    """Returns the new keys that the host has to put in place."""
    old, new = keys.read([name], data_dir)[name], successor(name, data_dir) or secrets.token_bytes(32)
    if is_retired(old) and not RetiredKey.objects.filter(digest=sha256(old), successor=sha256(new)).exists():
        raise CannotKeep(
            f"This {name} key has been rotated out already. Put the key that replaced it in its place, "
            f"or in {next_variable(name)}."
        )
    if not is_the_hosts(name, data_dir):
        write_key(f"{name}.next", new, data_dir)
    if old != new and not is_retired(old):
        with transaction.atomic():
            CARRY_OVER[name](old, new)
            for key in keys.with_public_halves({name: old}).values():
                RetiredKey.objects.create(digest=sha256(key), successor=sha256(new))
    halves = keys.with_public_halves({name: new})
    given = {one: key for one, key in halves.items() if is_the_hosts(name, data_dir) or is_the_hosts(one, data_dir)}
    for one in halves.keys() - given.keys():
        write_key(one, halves[one], data_dir)
    (data_dir / "keys" / f"{name}.next").unlink(missing_ok=True)
    return given
