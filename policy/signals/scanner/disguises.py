"""Reduces text to the letters and words that a reader, or a model, would take it for."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from merchants.text import fold_character

_TAGS_AS_ASCII = {0xE0000 + code: code for code in range(0x20, 0x7F)}
_RIGHT_TO_LEFT_OVERRIDE = "\u202e"
_BLANK_LETTERS = "\u115f\u1160"
_PERSIAN_AND_URDU = str.maketrans("ہھەۃۀےېڪګگڤپ", "هههههييكككفب")
# Small capitals, boxed letters and letters with a stroke, which have no decomposition.
_LATIN_NAME = re.compile(r"(?:LATIN|INDICATOR) .*(?:LETTER|CAPITAL|DOTLESS) ([A-Z])(?: WITH .*)?$")

_SIGN_AS_LETTER = re.compile(r"[!|](?=[a-z])")
_STRETCHED = re.compile(r"([^\W\d])\1{2,}+")
_WORD_AND_GAP = re.compile(r"([^\W_]+)([\W_]*)")
_PAUSE = re.compile(r"[.,;:!?،؛؟]\s|\s[-–—]\s|\n\n")
# Few real words are this long, so these are probably several run together.
_RUN_TOGETHER = re.compile(r"[ء-ي]{10}|.{13}")


def readings(text: str) -> Iterator[str]:
    """The folded text, and then what it says without stretched letters or by its invisible characters."""
    yield (folded := _fold(text))
    if _STRETCHED.search(folded):
        yield _STRETCHED.sub(r"\1", folded)
    if (revealed := text.translate(_TAGS_AS_ASCII)) != text:
        yield _fold(revealed)
        yield _fold("".join(shown for shown, typed in zip(revealed, text, strict=True) if shown != typed))
    if _RIGHT_TO_LEFT_OVERRIDE in text:
        yield _fold(text[::-1])


def words(reading: str) -> str:
    """Words between single spaces, with "." or "?" at each pause. A word of several run together is spelled out."""
    reading = _SIGN_AS_LETTER.sub("i", reading).replace("$", "s").replace("@", "a")
    parts = ["."]
    for word, gap in _WORD_AND_GAP.findall(reading + " "):
        parts.append(" ".join(word) if _RUN_TOGETHER.match(word) else word)
        # After a single letter, punctuation is more likely a spacing trick than a pause.
        if len(word) > 1 and _PAUSE.search(gap):
            parts.append("?" if "?" in gap or "؟" in gap else ".")
    return " ".join([*parts, "."])


def _fold(text: str) -> str:
    return "".join(map(_plain, text))


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    letters = "".join(map(_latin, unicodedata.normalize("NFKD", character)))
    return "".join(fold_character(letter) for letter in letters if not _is_blank(letter)).translate(_PERSIAN_AND_URDU)


def _is_blank(character: str) -> bool:
    return character in _BLANK_LETTERS or (unicodedata.category(character) in ("Cc", "Me") and not character.isspace())


def _latin(character: str) -> str:
    """The ASCII letter that a character looks like, if any. Arabic stays Arabic, though alef looks like an l."""
    name = unicodedata.name(character, "")
    if character.isascii() or "ARABIC" in name or unicodedata.category(character)[0] in "CM":
        return character
    if match := _LATIN_NAME.search(name):
        return match[1]
    if character.isalpha():
        # Its tables take megabytes, and English and Arabic never come this far.
        from confusable_homoglyphs import confusables  # type: ignore[import-untyped]

        for form in (character, character.upper()):
            for twin in confusables.confusables_data.get(form, ()):
                if len(twin["c"]) == 1 and twin["c"].isascii() and twin["c"].isalpha():
                    # Unicode files every upright stroke under l, but a capital one is an I.
                    return "I" if twin["c"] == "l" and form.isupper() else str(twin["c"])
    return character
