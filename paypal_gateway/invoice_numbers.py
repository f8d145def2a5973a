"""An invoice's number is its action's reference in base 36, which just fits PayPal's 25 characters."""

import re
import string
from uuid import UUID

_DIGITS = string.digits + string.ascii_uppercase
_LENGTH = 25
_NUMBER = re.compile(f"[{_DIGITS}]{{{_LENGTH}}}")


def number_for(reference: str) -> str:
    value = UUID(reference).int
    return "".join(_DIGITS[value // 36**place % 36] for place in reversed(range(_LENGTH)))


def reference_of(number: str) -> str:
    """Blank for a number that cannot be one of ours."""
    is_ours = _NUMBER.fullmatch(number) and int(number, 36).bit_length() <= 128
    return str(UUID(int=int(number, 36))) if is_ours else ""
