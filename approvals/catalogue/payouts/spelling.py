"""When two addresses, or two invoice references, are the same or merely look it."""

import re
from itertools import accumulate

from merchants.text import fold, mailbox

GAP = "."
_LONGEST_KEY = 255
_NOT_BETWEEN_DIGITS = re.compile(r"(?<![0-9]) | (?![0-9])")
_SAME_SHAPE = str.maketrans("01i5", "olls", ".-_'")


def shape(address: str) -> str:
    """An address as a hurried eye takes it in."""
    return mailbox(address).translate(_SAME_SHAPE).replace("rn", "m").replace("vv", "w")


def invoice_key(reference: str | None) -> str:
    """Its letters and digits, with a GAP wherever something parted two digits."""
    words = "".join(character if character.isalnum() else " " for character in fold(reference or "")).split()
    return _NOT_BETWEEN_DIGITS.sub("", " ".join(words)).replace(" ", GAP)[:_LONGEST_KEY]


def without_gaps(key: str) -> str:
    return key.replace(GAP, "")


def is_same_invoice(one: str, other: str) -> bool:
    """Of two keys. Leaving a gap out changes nothing, and moving it does: 2026-14 is 202614, but 1/11 is not 11/1."""
    if not one or without_gaps(one) != without_gaps(other):
        return False
    first, second = (set(accumulate(map(len, key.split(GAP)))) for key in (one, other))
    return first <= second or second <= first
