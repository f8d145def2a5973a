"""Whether a text is in someone's words."""

import re

from merchants.text import fold


def is_span(text: str, words: str) -> bool:
    """As whole words, whatever the letter case, spacing and digits' script."""
    wanted = fold(text).strip(".")
    return bool(wanted) and re.search(rf"(?<![0-9a-z]){re.escape(wanted)}(?![0-9a-z])", fold(words)) is not None
