"""The words of a person's name, and when two spellings are one name."""

import re
from functools import lru_cache

from paypal_gateway.search import sounds
from paypal_gateway.search.lexicon import NAME_LINES, entries

_SPELLINGS = {spelling: frozenset(entries(line)) for line in NAME_LINES for spelling in entries(line)}
ARTICLES = frozenset({"al", "el", "ال"})
LONGEST_WORD = 40

# Names that are written as one word or as several, each rewritten as one word with no article inside.
_COMPOUNDS = [
    (re.compile(pattern), joined)
    for pattern, joined in [
        (r"(?<=[^\W\d])['’ʿʾ`](?=[^\W\d]{2})", ""),
        (r"عبد ?ال(?=\w)", "عبد"),
        (r"\babd[ -]?(?:[aeiou]{1,2}l[ -]?)?[aeiou]?l+ah?\b", "abdlah"),
        (r"\babd[ -]?[aeiou]{1,2}(?:l[ -]?|([dnrstz])[ -]?(?=\1))(?=[a-z]{3})", "abd"),
        (r"\b(ابو|abo?u)[ -](?=[^\W\d])", r"\1"),
        (r"(?<=\w) ?الدين\b", "دين"),
        (r"(?<=[a-z]{3})[ -]?[aeu][ld][ -]?d(?:ee|i)ne?\b", "din"),
    ]
]
_SAME_SOUND = [
    (re.compile(pattern), sound)
    for pattern, sound in [("ph", "f"), ("c?k|q", "k"), ("ee|y", "i"), ("ei", "ai"), ("o[ou]", "u"), ("a[ah]$", "a")]
]
# Before a vowel, only where the name ends as a family's does: Alotaibi, but not Alexander.
_ARTICLE = re.compile(r"^(?:ال(?=\w{3})|[ae]l(?=[^aeiou]\w{3}|\w{4,}i$))")


def join_compounds(folded: str) -> str:
    for pattern, joined in _COMPOUNDS:
        folded = pattern.sub(joined, folded)
    return folded


def words_of(folded: str) -> list[str]:
    return [word[:LONGEST_WORD] for word in re.findall(r"[^\W\d_]+", folded)]


def is_listed(word: str) -> bool:
    return word in _SPELLINGS


def bare(word: str) -> str:
    """Without the article that a family name may carry."""
    return word if is_listed(word) else _ARTICLE.sub("", word)


def skeletons(word: str) -> set[str]:
    """Those of every spelling that could be this name."""
    return {sounds.skeleton(spelling) for spelling in _SPELLINGS.get(word, [word])}


def are_one_name(first: str, second: str) -> bool:
    if is_listed(first) and is_listed(second):
        return second in _SPELLINGS[first]
    if sounds.is_arabic(first) == sounds.is_arabic(second):
        return _plainly(first) == _plainly(second)
    return sounds.reads_as(first, second) if sounds.is_arabic(first) else sounds.reads_as(second, first)


@lru_cache(maxsize=50_000)
def _plainly(word: str) -> str:
    if sounds.is_arabic(word):
        return re.sub("(?:اء|ه)$", "ا", word)
    for pattern, sound in _SAME_SOUND:
        word = pattern.sub(sound, word)
    return sounds.single_consonants(word)
