"""Identifiers in PayPal's shapes."""

import hashlib
import secrets
import string

_DIGITS = string.digits
_LETTERS = string.ascii_uppercase
_PARTY_ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"


def _fill(pattern: str) -> str:
    """Each `9` becomes a digit and each `A` a letter."""
    return "".join(secrets.choice(_DIGITS if mark == "9" else _LETTERS) for mark in pattern)


def _code(length: int) -> str:
    return "".join(secrets.choice(_PARTY_ALPHABET) for _ in range(length))


def resource_id() -> str:
    return _fill("9AA999999A999999A")


def party_id(name: str) -> str:
    """A merchant's or a buyer's id, which is the same whenever the name is."""
    digest = hashlib.sha256(name.casefold().encode()).digest()
    return "".join(_PARTY_ALPHABET[byte % len(_PARTY_ALPHABET)] for byte in digest[:13])


def vault_id() -> str:
    return _fill("9AA99999A9999999A").lower()


def dispute_id() -> str:
    return f"PP-D-{_fill('9' * 12)}"


def payout_id() -> str:
    return _code(13)


def invoice_id() -> str:
    return "-".join(["INV2", *(_code(4) for _ in range(4))])


def product_id() -> str:
    return f"PROD-{resource_id()}"


def plan_id() -> str:
    return f"P-{_code(24)}"


def subscription_id() -> str:
    return f"I-{_code(12)}"


def event_id() -> str:
    return f"WH-{resource_id()}-{resource_id()}"


def certificate_id() -> str:
    return "-".join(["CERT", *(secrets.token_hex(4) for _ in range(3))])
