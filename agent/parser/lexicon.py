"""The word lists of `words/`, loaded into one table of phrases."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any

from agent.parser.scanner import scan
from agent.parser.tokens import Form, Role, Token
from merchants.money import EXPONENTS
from merchants.text import fold

Phrase = tuple[str, ...]

LONGEST_WORD = 32
_SHORTEST_MISTYPED_WORD = 6
# A slip is forgiven in words that make or stop a command. Anywhere else it would only swallow names.
_FORGIVEN = {Role.VERB, Role.NOUN, Role.CURRENCY, Role.POLITE, Role.CONDITION, Role.PAST, Role.CAUSE, Role.BECAUSE}
_REPEATS = re.compile(r"(\D)\1+")


@dataclass
class Entry:
    roles: dict[Role, str] = field(default_factory=dict)
    languages: set[str] = field(default_factory=set)

    @property
    def language(self) -> str | None:
        return next(iter(self.languages)) if len(self.languages) == 1 else None


@dataclass(frozen=True)
class Affix:
    text: str
    means: dict[Role, str]
    hosts: frozenset[Role]  # empty for any known word
    on_unknown: bool

    def fits(self, entry: Entry) -> bool:
        return not self.hosts or not self.hosts.isdisjoint(entry.roles)


@dataclass(frozen=True)
class Rank:
    affixes: list[Affix]
    texts: tuple[str, ...]


@dataclass
class Lexicon:
    phrases: dict[Phrase, Entry] = field(default_factory=dict)
    openings: set[Phrase] = field(default_factory=set)  # every proper beginning of a phrase
    slips: dict[str, str] = field(default_factory=dict)
    # Affixes come in ranks, from the outside of a word inwards. A word takes at most one of each rank.
    prefixes: list[Rank] = field(default_factory=list)
    suffixes: list[Rank] = field(default_factory=list)
    scripts: dict[str, re.Pattern[str]] = field(default_factory=dict)
    forms: dict[Form, list[re.Pattern[str]]] = field(default_factory=dict)

    def respelled(self, word: str) -> str:
        """The listed word that this one is a slip of the thumb for, or else itself."""
        if (word,) in self.phrases or (word,) in self.openings:
            return word
        return self.slips.get(word) or self.slips.get(_REPEATS.sub(r"\1", word)) or word

    def language_of_script(self, word: str) -> str | None:
        return next((language for language, script in self.scripts.items() if script.match(word)), None)

    def add_language(self, data: dict[str, Any], *, overriding: bool = False) -> None:
        language = data.get("language")
        dropped = [*_listed(data.get("without", {})), *(_listed(data["roles"]) if overriding else ())]
        for role, _, pattern in dropped:
            for phrase in _expand(pattern):
                self.phrases.get(phrase, Entry()).roles.pop(role, None)
        for role, value, pattern in _listed(data["roles"]):
            for phrase in _expand(pattern):
                self.add_phrase(phrase, role, value, language)
                if len(phrase) == 1 and role in _FORGIVEN:
                    self._forgive(phrase[0], letter_slips=data.get("letter_slips", False))
        self.prefixes += _ranks(data.get("prefix", []))
        self.suffixes += _ranks(data.get("suffix", []))
        for name, patterns in data.get("forms", {}).items():
            self.forms.setdefault(Form(name), []).append(re.compile("|".join(map(fold, patterns.split()))))
        if language and "script" in data:
            self.scripts[language] = re.compile(data["script"])

    def add_phrase(self, phrase: Phrase, role: Role, value: str, language: str | None) -> None:
        entry = self.phrases.setdefault(phrase, Entry())
        if entry.roles.setdefault(role, value) != value:
            raise ValueError(f"{' '.join(phrase)!r} is listed with two values of {role}")
        if language:
            entry.languages.add(language)
        self.openings.update(phrase[:length] for length in range(1, len(phrase)))

    def _forgive(self, word: str, *, letter_slips: bool) -> None:
        if len(word) > 2:
            self.slips[word] = word
        if letter_slips and len(word) >= _SHORTEST_MISTYPED_WORD:
            for index in range(1, len(word) - 1):
                before, letter, after = word[:index], word[index], word[index + 1 :]
                self.slips.setdefault(before + after, word)
                self.slips.setdefault(before + after[0] + letter + after[1:], word)


def _listed(roles: dict[str, Any]) -> Iterator[tuple[Role, str, str]]:
    for name, listing in roles.items():
        for value, patterns in (listing if isinstance(listing, dict) else {"": listing}).items():
            for pattern in re.split(r"[,\n]", patterns) if isinstance(patterns, str) else patterns:
                yield Role(name), value, pattern


@cache
def _expand(pattern: str) -> tuple[Phrase, ...]:
    """The phrases of a pattern, in which `a|b` is a choice and `(a)` may be left out."""
    parts = [part for part in pattern.split(" ") if part]
    choices = [[*part[1:-1].split("|"), ""] if part[0] + part[-1] == "()" else part.split("|") for part in parts]
    phrases = (tuple(token.text for token in scan(" ".join(words))) for words in product(*choices))
    return tuple(filter(None, phrases))


def _ranks(groups: list[dict[str, Any]]) -> list[Rank]:
    ranks: dict[int, list[Affix]] = {}
    for group in groups:
        means = dict.fromkeys(map(Role, group.get("means", "").split()), "")
        hosts = frozenset(map(Role, group.get("on", "").split()))
        for text in group["forms"].split():
            ranks.setdefault(group["rank"], []).append(Affix(text, means, hosts, group.get("on_unknown", False)))
    return [Rank(ranks[rank], tuple(affix.text for affix in ranks[rank])) for rank in sorted(ranks)]


@cache
def lexicon() -> Lexicon:
    return _sales_words()


@cache
def frame_lexicon() -> Lexicon:
    """The same, with `words/frames/` laid over it. Kept apart, so that a new tool's words change no refund's reason."""
    loaded = _sales_words()
    for data in _word_lists("words/frames"):
        loaded.add_language(data, overriding=True)
    return loaded


def _word_lists(folder: str) -> Iterator[dict[str, Any]]:
    for file in sorted((files("agent.parser") / folder).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            yield tomllib.loads(file.read_text(encoding="utf-8"))


def _sales_words() -> Lexicon:
    loaded = Lexicon()
    for code in EXPONENTS:
        loaded.add_phrase((code.lower(),), Role.CURRENCY, code, None)
    for data in _word_lists("words"):
        loaded.add_language(data)
    return loaded


def has_form(word: Token, *forms: Form) -> bool:
    patterns = (pattern for form in forms for pattern in lexicon().forms.get(form, ()))
    return len(word.text) <= LONGEST_WORD and any(pattern.fullmatch(word.text) for pattern in patterns)
