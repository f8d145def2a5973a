"""Folding of typed text, so that spellings a reader takes as the same compare equal."""

import unicodedata
from functools import lru_cache

_ARABIC_VARIANTS = {"ٱ": "ا", "ى": "ي", "ی": "ي", "ة": "ه", "ک": "ك", "ـ": ""}
_GMAIL = {"gmail.com", "googlemail.com"}
_LEFT_TO_RIGHT_ISOLATE, _FIRST_STRONG_ISOLATE, _POP_ISOLATE = "\u2066", "\u2068", "\u2069"


@lru_cache(maxsize=4096)
def fold_character(character: str) -> str:
    """What one character counts as: nothing, one character or, for a ligature, several."""
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category == "Cf":
        return ""
    if character.isspace():
        return "\n" if character in "\n\u2028\u2029" else " "
    if category[0] not in "LM":
        # Compatibility forms are for letters only: they would turn "5²" into "52".
        return character
    letters = unicodedata.normalize("NFKD", character).casefold()
    return "".join(_ARABIC_VARIANTS.get(letter, letter) for letter in letters if unicodedata.category(letter) != "Mn")


def fold(text: str) -> str:
    """Lower case with ASCII digits, and without diacritics, direction marks, odd spaces or Arabic letter variants."""
    return " ".join("".join(map(fold_character, text)).split())


def ascii_digits(text: str) -> str:
    return "".join(fold_character(character) if character.isdecimal() else character for character in text)


def without_marks(text: str) -> str:
    """Without direction marks and their like. Joiners stay, since they are part of a word's or an emoji's spelling."""
    return "".join(one for one in text if unicodedata.category(one) != "Cf" or one in "\u200c\u200d")


def is_storable(text: str) -> bool:
    """Whether both databases and UTF-8 can hold the text, which rules out NUL and lone surrogates."""
    return not any(character == "\0" or "\ud800" <= character <= "\udfff" for character in text)


def storable(text: str) -> str:
    """Text from a source that cannot be asked to correct it, with what no database holds replaced."""
    return text.replace("\0", "\ufffd").encode("utf-8", "replace").decode()


def isolate(text: str, *, left_to_right: bool = False) -> str:
    """Keep a value's own direction inside a sentence that runs the other way."""
    return f"{_LEFT_TO_RIGHT_ISOLATE if left_to_right else _FIRST_STRONG_ISOLATE}{text}{_POP_ISOLATE}"


def mailbox(address: str) -> str:
    """The inbox that an address reaches, whatever its plus-tag or, at Gmail, its dots."""
    name, _, domain = address.lower().rpartition("@")
    name = name.partition("+")[0] or name
    return f"{name.replace('.', '')}@gmail.com" if domain in _GMAIL else f"{name}@{domain}"
