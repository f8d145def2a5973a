"""Whether a folded name in Latin letters can be a reading of one in Arabic letters."""

import re
from functools import cache

_CONSONANTS = {
    "ب": "b p", "پ": "p", "ت": "t th", "ث": "th t s", "ج": "j g dj", "چ": "ch j", "ح": "h", "خ": "kh", "د": "d",
    "ذ": "dh th z d", "ر": "r", "ز": "z s", "س": "s c", "ش": "sh ch sch", "ص": "s", "ض": "d dh", "ط": "t",
    "ظ": "z dh th d", "غ": "gh g", "ف": "f v ph", "ڤ": "v", "ق": "q k g", "ك": "k c ck ch q", "گ": "g", "ل": "l",
    "م": "m", "ن": "n", "ه": "h", "و": "w", "ي": "y",
}  # fmt: skip
_LONG_VOWELS = {"ا": "a aa", "و": "o u oo ou", "ي": "i e y ee ei ai ie ea"}
_AT_THE_START = {"ا": "a aa e i o u ou"}
_AT_THE_END = {"ا": "ah", "ه": "a ah e eh", "ي": "a"}  # Folding has made ة into ه, and ى into ي.
_UNWRITTEN = "عء"
_VOWELS = "aeiou"

# Coarse enough that all readings of a name share it. The letters that may be vowels, or silent, are left out.
_CLASSES = {"b": "bpبپ", "f": "fvفڤ", "l": "lل", "m": "mم", "n": "nن", "r": "rر", "": "aeiouwyhاويهحعء"}
_CLASS_OF = {letter: name for name, letters in _CLASSES.items() for letter in letters}
_REPEATS = re.compile(r"([^aeiou])\1+")


def is_arabic(word: str) -> bool:
    return "\u0600" <= word[:1] <= "\u06ff"


def skeleton(word: str) -> str:
    if not (word.isascii() or is_arabic(word)):
        return word
    return single_consonants("".join(_CLASS_OF.get(letter, "t") for letter in word.replace("ph", "f")))


def single_consonants(word: str) -> str:
    return _REPEATS.sub(r"\1", word)


def reads_as(arabic: str, latin: str) -> bool:
    """Each Arabic letter must be read, in order. Only short vowels, which Arabic does not write, may come between."""
    latin = single_consonants(latin).replace("x", "ks")
    if arabic[0] in _UNWRITTEN and latin[0] not in _VOWELS:
        return False
    # How much of the Latin is read, and whether a consonant came last.
    states = {(0, False)}
    for index, letter in enumerate(arabic):
        readings = _readings(letter, is_first=index == 0, is_last=index == len(arabic) - 1)
        if index == 0 and arabic.startswith(("اي", "او")):
            readings = (*readings, ("", False))
        states = {
            (start + len(reading), is_consonant)
            for position, after_consonant in states
            for reading, is_consonant in readings
            for start in (_past_a_short_vowel(latin, position) if after_consonant and is_consonant else [position])
            if latin.startswith(reading, start)
        }
        if not states:
            return False
    return any(latin[position:] in ({"", "e"} if after_consonant else {""}) for position, after_consonant in states)


def _past_a_short_vowel(latin: str, position: int) -> list[int]:
    return [position, position + 1] if latin.startswith(tuple(_VOWELS), position) else [position]


@cache
def _readings(letter: str, *, is_first: bool, is_last: bool) -> tuple[tuple[str, bool], ...]:
    consonants = [""] if letter in _UNWRITTEN else _CONSONANTS.get(letter, "").split()
    vowels = (_AT_THE_START if is_first else _LONG_VOWELS).get(letter, "").split()
    if is_last:
        vowels += _AT_THE_END.get(letter, "").split()
    return (*((reading, True) for reading in consonants), *((reading, False) for reading in vowels))
