"""Takes a folded word back to its dictionary form, in English or Arabic."""

import re
from collections.abc import Container

_ENGLISH_ENDINGS = (
    (re.compile(r"(?<=..)(?:ies|ie)$"), "y"),
    (re.compile(r"(?<=kni)ves$"), "fe"),
    (re.compile(r"(?:(?<=l)|(?<=ea|oa|ar))ves$"), "f"),
    (re.compile(r"(?:(?<=ch|sh|ss)|(?<=x)|(?<=..o))es$"), ""),
    (re.compile(r"(?<=..[^su])s$"), ""),
)
# What is written onto the front of a word, and the words that it stands for.
_CLITICS: dict[str, tuple[str, ...]] = {
    "": (),
    "ال": ("the",),
    "لل": ("for",),
    "بال": ("with",),
    "وال": ("and", "the"),
    "ولل": ("for",),
    "و": ("and",),
    "ل": ("for",),
    "ب": ("with",),
    "ف": (),
}
_DUALS = ("تين", "تان", "ين", "ان")
_ENDINGS = ("", "ات", "ه", "ا", *_DUALS, "تنا", "نا")
_SHORTEST_STEM = 2
_WEAK_LETTERS = re.compile("^ا|(?<=.)[اويء]|ه$")
_ROOT_LETTERS = 3


def is_arabic(word: str) -> bool:
    return "ء" <= word[:1] <= "ي"


def singular(word: str) -> str:
    for ending, replacement in _ENGLISH_ENDINGS:
        if ending.search(word):
            return ending.sub(replacement, word)
    return word


def split_arabic(word: str, known: Container[str]) -> tuple[tuple[str, ...], str, bool]:
    """The words that its clitics stand for, its stem, and whether it is a dual. The least cut that is known wins."""
    for clitic, meaning in _CLITICS.items():
        if not word.startswith(clitic):
            continue
        for ending in _ENDINGS:
            stem = word[len(clitic) :].removesuffix(ending)
            # An ending with a ت has replaced the feminine one: زجاجات are bottles, and زجاج is glass.
            for form in (stem + "ه", stem) if "ت" in ending else (stem,):
                is_long_enough = len(form) >= _SHORTEST_STEM + bool(ending or len(clitic) == 1)
                if word.endswith(ending) and is_long_enough and form in known:
                    return meaning, form, ending in _DUALS
    # A single letter may well belong to an unknown word, so only the article is taken off.
    clitic = next((one for one in _CLITICS if len(one) > 1 and word.startswith(one) and word != one), "")
    return _CLITICS[clitic], word[len(clitic) :], False


def outline(word: str) -> str:
    """What an unknown Arabic word shares with its plural, broken or sound: its strong consonants."""
    if not is_arabic(word):
        return word
    consonants = _WEAK_LETTERS.sub("", word.removesuffix("ات"))
    return consonants if len(consonants) >= _ROOT_LETTERS else word.removesuffix("ات").removesuffix("ه")
