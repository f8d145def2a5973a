"""Turns text into a row of terms, each with a part to play."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from policy.signals.cart.lexicon import TOKEN, Meaning, lexicon
from policy.signals.cart.stems import is_arabic, outline, singular, split_arabic
from policy.signals.scanner.disguises import readings

_LONGEST_PHRASE = 4
_NUMBER = re.compile(r"\d{1,12}(?:\.\d{1,4})?")
_NUMBER_AND_WORD = re.compile(r"(\d{1,9})([a-z]{1,8})|(x)(\d{1,9})")
_DIMENSIONS = re.compile(r"(?<=\d) ?[x×*] ?(?=\d)")
_ADJECTIVE = re.compile(r"[a-z]{3}(?:ed|able|ible|less|proof|ful|ous|ly|est)$|^[a-zء-ي]$")
_PARTS = {
    "half": Fraction(1, 2),
    "نص": Fraction(1, 2),
    "نصف": Fraction(1, 2),
    "quarter": Fraction(1, 4),
    "ربع": Fraction(1, 4),
}
_LONGEST_SYMBOL = 2
_PAUSES = frozenset(",،;؛:.!?؟()[]|\n-–—/")


@dataclass(frozen=True)
class Term(Meaning):
    word: str = ""  # The head word as written, which a phrase's key may hide.
    is_dual: bool = False

    @property
    def is_noun(self) -> bool:
        return self.role in ("thing", "unknown")


NOTHING = Term("nothing", "")


def terms(text: str) -> list[Term]:
    row: list[Term] = []
    found = _looked_up(list(_words(_DIMENSIONS.sub("x", next(readings(text))))))
    for term, after in pairwise([*found, NOTHING]):
        last = row[-1] if row else NOTHING
        if last.role != "number" and _is_an_amount(term, after):
            row.append(last := _unspoken_number(row, term))
        if term.role == "unit" and last.role == "number":
            row[-1] = Term("measure", str(last.value), term.group, last.value * term.value)
        elif term.role == "number" and last.role in ("currency", "label"):
            row[-1] = Term("code", str(term.value))
        elif term.role == "suffix" and last.is_noun:
            row[-1] = Term("quality", last.key)
        elif term.role == "currency" and last.role == "number":
            row[-1] = Term("filler", "")
        elif term.role == "number" and (whole := _joined(row, term)):
            row[-1] = replace(row[-1], value=whole, word=term.word)
        else:
            row.append(term)
    return row


def _is_an_amount(term: Term, after: Term) -> bool:
    """As in "a kilo of saffron" and "كيلو هيل", and not in "pound cake"."""
    is_spelt_out = is_arabic(term.word) and len(term.word) > _LONGEST_SYMBOL
    return term.role == "unit" and term.group in ("mass", "volume") and (after.role == "of" or is_spelt_out)


def _unspoken_number(row: list[Term], unit: Term) -> Term:
    """Takes "half a" off the end of the row."""
    value = Fraction(2 if unit.is_dual else 1)
    while row and (row[-1].role in ("one", "of") or row[-1].key in _PARTS):
        value *= _PARTS.get(row.pop().key, 1)
    return Term("number", str(value), value=value)


def _joined(row: list[Term], term: Term) -> Fraction | None:
    """For "two hundred and fifty", "2 dozen" and "خمسة وعشرون"."""
    if not term.word.isalpha() or not row:
        return None
    if row[-1].role == "and" and len(row) > 1 and row[-2].role == "number" and row[-2].word.isalpha():
        row.pop()
        return row[-1].value + term.value
    if row[-1].role != "number" or row[-1].value > 10**9:
        return None
    multiplies = term.key in ("dozen", "hundred", "thousand")
    if not multiplies and not row[-1].word.isalpha():
        return None
    return row[-1].value * term.value if multiplies else row[-1].value + term.value


def _words(folded: str) -> Iterator[tuple[tuple[str, ...], str, bool]]:
    known = lexicon()
    for token in TOKEN.findall(folded):
        if is_arabic(token):
            yield split_arabic(token, known.words)
        elif (glued := _NUMBER_AND_WORD.fullmatch(token)) and _is_counted(glued[2] or glued[3]):
            yield from (((), singular(part), False) for part in glued.groups() if part)
        else:
            yield (), singular(token.replace("’", "'")), False


def _is_counted(word: str) -> bool:
    meaning = lexicon().phrases.get((singular(word),))
    return meaning is not None and meaning.role in ("unit", "pack", "times")


def _looked_up(words: list[tuple[tuple[str, ...], str, bool]]) -> Iterator[Term]:
    phrases, start = lexicon().phrases, 0
    stems = [stem for _, stem, _ in words]
    while start < len(words):
        clitics, stem, is_dual = words[start]
        yield from (Term(phrases[clitic,].role, clitic) for clitic in clitics)
        for end in range(min(start + _LONGEST_PHRASE, len(words)), start, -1):
            if meaning := phrases.get(tuple(stems[start:end])):
                word = stem if is_arabic(stem) else stems[end - 1]
                yield Term(meaning.role, meaning.key, meaning.group, meaning.value, word, is_dual)
                break
        else:
            # A word may be known only inside a phrase, while its shorter stem is known alone.
            meaning = phrases.get((stem.removesuffix("ه"),))
            yield Term(meaning.role, meaning.key, meaning.group, meaning.value, stem) if meaning else _unlisted(stem)
        start = end


def _unlisted(word: str) -> Term:
    if word in _PAUSES:
        return Term("pause", word)
    if _NUMBER.fullmatch(digits := word.replace(",", "")):
        return Term("number", digits, value=Fraction(digits), word=digits)
    if any(map(str.isdigit, word)):
        return Term("code", word)
    if _ADJECTIVE.search(word) or word.endswith("'"):
        return Term("quality", word, word=word)
    return Term("unknown", outline(word), word=word)
