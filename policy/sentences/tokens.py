"""Splits a sentence into words of known kinds, with its numbers and amounts read."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files

from merchants.money import EXPONENTS
from merchants.text import fold, fold_character
from policy.sentences.clauses import OF_ANY_SHOP, Dialect

# A kind is one character, so that the grammar can be patterns over a clause's kinds.
KINDS = {
    "subject": "S", "comparison": "<", "afterword": ">", "cap": "L", "relation": "M", "allowed": "O", "negation": "!",
    "denied": "X", "needs": "Q", "approval": "A", "approves": "V", "role": "R", "people": "p", "without": "w",
    "unless": "x", "only": "Y", "window": "W", "unit": "U", "per": "P", "times": "t", "customer": "c", "weekday": "D",
    "half_day": "H", "after": "a", "before": "b", "outside": "Z", "within": "I", "older": "o", "between": "B",
    "to": "T", "percent": "%", "flag": "G", "category": "K", "currency": "C", "number": "n", "short_for": "=",
    "and": "&", "or": "/", "pause": ",", "stop": ";", "filler": "_", "but": "|", "must": "q", "approved": "d",
    "if": "i", "looks_like": "E", "small": "s",
}  # fmt: skip
NUMBER, MONEY, CLOCK, UNKNOWN, UNCLEAR_NUMBER = "N", "m", "k", "?", "#"
JOINERS = "&/,;|"

_WORD = re.compile(r"[0-9]+(?:[.,:٫٬][0-9]+)*|[.٫][0-9]+|[^\W\d_]+(?:['’][^\W\d_]*)?|\n|\S")
_NUMERAL = re.compile(r"([0-9]{1,13}|[1-9][0-9]{0,2}(?:[,٬][0-9]{3}){1,3})(?:[.٫]([0-9]{1,2}))?")
_CLOCK = re.compile(r"[0-9]{1,2}:[0-5][0-9]")
_PREFIXES = {"": "", "ال": "", "ب": "", "ل": "", "ف": "", "بال": "ال", "لل": "ال", "فال": "ال"}
_LONGEST_PHRASE = 5

Lexicon = dict[tuple[str, ...], tuple[str, str]]  # By a phrase's words: its kind and value.


@dataclass(frozen=True)
class Token:
    kind: str
    value: str
    start: int
    end: int
    currency: str | None = None


def tokens(sentence: str, dialect: Dialect = OF_ANY_SHOP) -> list[Token]:
    return list(_amounts(_numbers(_tagged(_words(sentence), _lexicon_of(dialect)))))


@cache
def _lexicon(name: str = "words") -> Lexicon:
    tables = tomllib.loads((files("policy.sentences") / f"{name}.toml").read_text(encoding="utf-8"))
    return {(code.lower(),): (KINDS["currency"], code) for code in EXPONENTS} | {
        tuple(_WORD.findall(fold(entry))): (KINDS[kind], value)
        for kind, table in tables.items()
        for value, entries in table.items()
        for entry in entries.split("|")
    }


@lru_cache(maxsize=16)
def _lexicon_of(dialect: Dialect) -> Lexicon:
    """A shop's name for a known category takes over its synonyms. It never takes over a word of another kind."""
    known = _lexicon() | (_lexicon("mandate_words") if dialect.is_mandate else {})
    own = {tuple(re.findall(r"[^\W\d_]+|[0-9]+", fold(name))): ("K", name) for name in sorted(dialect.categories)}
    own = {words: entry for words, entry in own.items() if words and known.get(words, entry)[0] == "K"}
    renamed = {
        known[words]: entry for words, entry in own.items() if words in known and known[words] not in own.values()
    }
    return {words: renamed.get(entry, entry) for words, entry in known.items()} | own


def _words(sentence: str) -> list[Token]:
    folded = [fold_character(character) for character in sentence]
    places = [index for index, characters in enumerate(folded) for _ in characters] + [len(sentence)]
    words = []
    for match in _WORD.finditer("".join(folded)):
        end = max(places[match.end()], places[match.end() - 1] + 1)  # With any diacritic that follows.
        words.append(Token(UNKNOWN, match[0].replace("’", "'").replace("\n", ";"), places[match.start()], end))
    return [word for at, word in enumerate(words) if not _is_hyphen(words[max(at - 1, 0) : at + 2], word)]


def _is_hyphen(around: list[Token], word: Token) -> bool:
    return (
        word.value == "-"
        and len(around) == 3
        and all(near.value.isalpha() and _lexicon().get((near.value,), " ")[0] not in "DH" for near in around[::2])
    )


def _tagged(words: list[Token], lexicon: Lexicon) -> list[Token]:
    found, at = [], 0
    while at < len(words):
        word, ahead = words[at], [word.value for word in words[at : at + _LONGEST_PHRASE + 1]]
        length, kind, value, joined = max(
            _entries(ahead, lexicon), key=lambda entry: entry[0], default=(1, *_figure(word), False)
        )
        if kind == "M" and ahead[length - 1] in {"over", "above", "more", "زاد"} and _opens_amount(ahead[length:]):
            length, kind, value = (length, "<", "over") if ahead[length][0] not in "tع" else (length + 1, "<", "over")
        if joined:
            found.append(Token("&", "", word.start, word.start + 1))
        start, end = word.start + joined, words[at + length - 1].end
        parts = _tagged(_words(value), lexicon) if kind == "=" else [Token(kind, value, 0, 0)]
        found += [replace(part, start=start, end=end) for part in parts]
        at += length
    return found


def _opens_amount(ahead: list[str]) -> bool:
    """ "Anything over" is a whole thought, unless an amount follows."""
    if not ahead:
        return False
    return ahead[0] in {"than", "عن", "علي"} or ahead[0][0].isdigit() or _lexicon().get((ahead[0],), " ")[0] in "Cn"


def _entries(ahead: list[str], lexicon: Lexicon) -> Iterator[tuple[int, str, str, bool]]:
    """Each phrase that starts here, the plainest first: its length, kind and value, and whether "و" is joined to it."""
    for joined in (False, True) if ahead[0].startswith("و") else (False,):
        word = ahead[0][joined:]
        for prefix, article in _PREFIXES.items():
            if word.startswith(prefix):
                for stem in dict.fromkeys((word[len(prefix) :], article + word[len(prefix) :])):
                    for length in range(1, len(ahead) + 1):
                        entry = lexicon.get((stem, *ahead[1:length]))
                        if entry and (len(stem) > 2 or not prefix):
                            yield length, *entry, joined


def _figure(word: Token) -> tuple[str, str]:
    """A figure that can be read in two ways, such as 1.250, has no value."""
    if match := _NUMERAL.fullmatch(word.value):
        return NUMBER, re.sub("[,٬]", "", match[1]) + (f".{match[2]}" if match[2] else "")
    if _CLOCK.fullmatch(word.value):
        return CLOCK, word.value
    return UNCLEAR_NUMBER if word.value[-1].isdigit() else UNKNOWN, word.value


def _numbers(found: list[Token]) -> list[Token]:
    """Joins "two hundred and five", "خمسة وعشرين" and "3 آلاف". Words that make no one number stay apart."""
    joined: list[Token] = []
    for token in found:
        with_and = bool(joined) and joined[-1].kind == "&"
        last = joined[-1 - with_and] if len(joined) > with_and else None
        if token.kind == "n" and last and last.kind in "nN" and last.value.isdigit():
            between = len(joined) > 2 and joined[-3].kind == "B" and int(last.value) < int(token.value)
            may_add = last.kind == "n" and not (with_and and between)
            if total := _combined(int(last.value), int(token.value), with_and=with_and, may_add=may_add):
                joined[-1 - with_and :] = [Token("n", str(total), last.start, token.end)]
                continue
        joined.append(token)
    return [replace(token, kind=NUMBER) if token.kind == "n" else token for token in joined]


def _combined(first: int, second: int, *, with_and: bool, may_add: bool) -> int | None:
    if not with_and and second == 1000 and first < 1000:
        return first * second
    if not with_and and second == 100 and 0 < first % 1000 < 20:
        return first - first % 1000 + first % 1000 * second
    fits = first % 10 ** len(str(second)) == 0 and first >= 20
    units_first = with_and and 0 < first % 100 < 10 and second in range(20, 100, 10)
    return first + second if may_add and (fits or units_first) else None


def _amounts(found: list[Token]) -> Iterator[Token]:
    for match in re.finditer("C?NC(?!N)|CN|NC|.", "".join(token.kind for token in found)):
        group = found[match.start() : match.end()]
        if len(group) == 1:
            yield group[0]
            continue
        named = {token.value for token in group if token.kind == "C"}
        if named & {"USD", "CAD", "AUD", "NZD", "SGD", "HKD"}:
            named.discard("$")
        value = next(token.value for token in group if token.kind == NUMBER)
        yield Token(MONEY, value, group[0].start, group[-1].end, named.pop() if len(named) == 1 else "other")
