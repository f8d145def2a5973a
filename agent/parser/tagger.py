"""Gives each word its roles: the longest listed phrase wins, and attached prefixes and suffixes become tokens."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from agent.parser.lexicon import LONGEST_WORD, Affix, Entry, Lexicon, Rank, lexicon
from agent.parser.scanner import cut, scan
from agent.parser.tokens import Role, Token, at

_DIGITS_OF_A_CODE = 7
_SHORTEST_STEM = 2
_SHORTEST_UNKNOWN_STEM = 3
_GOVERNED = (Role.ID, Role.NOUN, Role.ARTICLE, Role.PRONOUN, Role.PARTY, Role.CAUSE, Role.NUMBER_SIGN, Role.ORDINAL)
_RUNS = re.compile(r"[0-9]+|[$¥]|[^0-9$¥]+")


@dataclass(frozen=True)
class _Analysis:
    prefixes: tuple[Affix, ...]
    stem: str
    suffixes: tuple[Affix, ...]  # from the outside inwards
    entry: Entry
    length: int = 1  # in words


def tag(message: str, known: Lexicon | None = None) -> list[Token]:
    known = known or lexicon()
    words = [part for token in scan(message) for part in _unglued(known, message, token)]
    tokens: list[Token] = []
    index = 0
    while index < len(words):
        word = words[index]
        analysis = None if word.roles else _analyse(known, words, index)
        if analysis:
            tokens += _tokens_of(known, message, analysis, word, words[index + analysis.length - 1])
        else:
            tokens += _unlisted(known, word)
        index += analysis.length if analysis else 1
    return [_name_or_word(tokens, index) for index in range(len(tokens))]


def _unglued(known: Lexicon, message: str, token: Token) -> list[Token]:
    """Parts "50usd", "usd$" and "refund50", but neither an id nor a word that is spelled with digits."""
    if len(token.text) > LONGEST_WORD or token.roles.keys() - {Role.ID} or (token.text,) in known.phrases:
        return [token]
    parts = list(_RUNS.finditer(token.text))
    words = [part[0] for part in parts if not part[0].isdigit()]
    if not 1 < len(parts) <= 3 or not all((word,) in known.phrases for word in words):
        return [token]
    # A tracking number such as JD014600003 is no sum of dinars.
    is_a_code = token.has(Role.ID) or any(len(part[0]) >= _DIGITS_OF_A_CODE for part in parts if part[0].isdigit())
    if is_a_code and min(map(len, words)) < 3:
        return [token]
    return [
        replace(cut(message, token, *part.span()), roles={Role.NUMERAL: ""} if part[0].isdigit() else {})
        for part in parts
    ]


def _analyse(known: Lexicon, words: Sequence[Token], index: int) -> _Analysis | None:
    text = words[index].text
    if len(text) > LONGEST_WORD:
        return None
    listed = [*_listed(known, words, index, text)] or [*_listed(known, words, index, known.respelled(text))]
    if listed:
        return min(listed, key=lambda found: (-found.length, len(found.prefixes + found.suffixes), -len(found.stem)))
    guessed = [
        _Analysis(prefixes, stem, (), Entry())
        for prefixes, stem in _stripped(text, known.prefixes, from_start=True)
        if prefixes and prefixes[-1].on_unknown and len(stem) >= _SHORTEST_UNKNOWN_STEM
        if (stem,) not in known.phrases
    ]
    return min(guessed, key=lambda found: len(found.stem), default=None)


def _listed(known: Lexicon, words: Sequence[Token], index: int, text: str) -> Iterator[_Analysis]:
    for prefixes, rest in _stripped(text, known.prefixes, from_start=True):
        for length, entry in _phrases(known, words, index, rest):
            if all(prefix.fits(entry) for prefix in prefixes):
                yield _Analysis(prefixes, rest, (), entry, length)
        for suffixes, stem in _stripped(rest, known.suffixes, from_start=False):
            host = known.phrases.get((stem,))
            if suffixes and host and all(affix.fits(host) for affix in prefixes + suffixes):
                yield _Analysis(prefixes, stem, suffixes, host)


def _phrases(known: Lexicon, words: Sequence[Token], index: int, first: str) -> Iterator[tuple[int, Entry]]:
    phrase: tuple[str, ...] = (first,)
    while True:
        if entry := known.phrases.get(phrase):
            yield len(phrase), entry
        if phrase not in known.openings or index + len(phrase) == len(words):
            return
        phrase = (*phrase, known.respelled(words[index + len(phrase)].text))


def _stripped(text: str, ranks: list[Rank], *, from_start: bool) -> list[tuple[tuple[Affix, ...], str]]:
    """Every way to take affixes off one end of a word, taking none included."""
    ways: list[tuple[tuple[Affix, ...], str]] = [((), text)]
    has, remove = (str.startswith, str.removeprefix) if from_start else (str.endswith, str.removesuffix)
    for rank in ranks:
        if not any(has(rest, rank.texts) for _, rest in ways):
            continue
        ways += [
            ((*taken, affix), stem)
            for taken, rest in ways
            for affix in rank.affixes
            if has(rest, affix.text) and len(stem := remove(rest, affix.text)) >= _SHORTEST_STEM
        ]
    return ways


def _tokens_of(known: Lexicon, message: str, analysis: _Analysis, first: Token, last: Token) -> Iterator[Token]:
    entry = analysis.entry
    if not analysis.prefixes and not analysis.suffixes:
        yield replace(first, end=last.end, roles=entry.roles, language=entry.language)
        return
    language = entry.language or known.language_of_script(first.text)
    position = 0
    for prefix in analysis.prefixes:
        part = cut(message, first, position, position + len(prefix.text))
        yield replace(part, roles=prefix.means)
        position += len(prefix.text)
    stem = cut(message, first, position, len(first.text))
    yield replace(stem, end=last.end, text=analysis.stem, roles=entry.roles, language=language)
    for suffix in reversed(analysis.suffixes):
        if suffix.means:
            yield Token(last.end, last.end, suffix.text, suffix.means)


def _unlisted(known: Lexicon, token: Token) -> list[Token]:
    if token.roles:
        return [token]
    category = unicodedata.category(token.text[-1])
    if category == "Sc":
        return [replace(token, roles={Role.FOREIGN: ""})]
    if category == "Sm":
        return [replace(token, roles={Role.HEDGE: ""})]
    if not token.text[0].isalnum():
        return []  # Emoji and ornaments.
    return [replace(token, language=known.language_of_script(token.text))]


def _name_or_word(tokens: Sequence[Token], index: int) -> Token:
    """Settles words such as "Will" and "علي", which are a name or grammar according to their place."""
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    if not token.has(Role.NAME) or token.is_free:
        return token
    has_no_capitals = not token.text.islower()
    introduced = (token.capitalised or has_no_capitals) and (index > 0 or not after.text)
    governs = after.has(*_GOVERNED) or (token.has(Role.LINK) and (after.is_free or after.has(Role.NUMERAL)))
    is_measured = token.has(Role.MONTH, Role.FOREIGN) and Role.NUMERAL in {*before.roles, *after.roles}
    is_name = (before.has(Role.TO) and not token.has(Role.MONTH)) or (introduced and not governs and not is_measured)
    return replace(token, roles={}, language=None) if is_name else token.without(Role.NAME)
