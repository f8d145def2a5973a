"""The bytes of the log: entries, digests and checkpoints. Nothing here needs Django."""

import hashlib
import hmac
from datetime import UTC, datetime
from typing import Any

import rfc8785
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

GENESIS = "0" * 64
VERSION = 1
# The two types of entry that a verifier must understand.
KEY_CHANGED = "log.key_changed"
RESTORED = "log.restored"


def canonical(document: Any) -> bytes:
    return rfc8785.dumps(document)


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def keyed_digest(text: str, *, key: str) -> str:
    return hmac.new(bytes.fromhex(key), text.encode(), "sha256").hexdigest()


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def public_key_of(key: bytes) -> bytes:
    return Ed25519PrivateKey.from_private_bytes(key).public_key().public_bytes_raw()


def sign(document: dict[str, Any], *, key: bytes) -> dict[str, Any]:
    """The document with an Ed25519 `signature`, in hex, over the canonical form of its other fields."""
    return document | {"signature": Ed25519PrivateKey.from_private_bytes(key).sign(canonical(document)).hex()}


def is_signed(document: Any, *, public_key: bytes) -> bool:
    if not isinstance(document, dict) or not isinstance(signature := document.get("signature"), str):
        return False
    fields = {name: value for name, value in document.items() if name != "signature"}
    try:
        raw = bytes.fromhex(signature)
        Ed25519PublicKey.from_public_bytes(public_key).verify(raw, canonical(fields))
    except (InvalidSignature, ValueError):
        return False
    return raw.hex() == signature
