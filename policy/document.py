"""Reads a policy's YAML as text, lists and mappings that know their lines.

YAML's own types are never used, so `0100` is not octal and `no` is not false.
"""

import codecs
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches

from django.utils.translation import gettext as _
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.events import AliasEvent, CollectionEndEvent, CollectionStartEvent
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError

from merchants.text import ascii_digits, storable

MAX_CHARACTERS = 64_000
MAX_BYTES = 4 * MAX_CHARACTERS
MAX_DEPTH = 10
_MAX_PROBLEMS = 50
_MAX_EVENTS = 12_000  # About 500 rules. Reading YAML is slow for each value, however short.


@dataclass(frozen=True, order=True)
class Problem:
    line: int
    message: str


class InvalidPolicy(Exception):
    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = sorted(set(problems))


class Problems:
    """Collects the problems of separate parts, so that one check reports them all."""

    def __init__(self) -> None:
        self._found: list[Problem] = []

    @contextmanager
    def collecting(self) -> Iterator[None]:
        try:
            yield
        except InvalidPolicy as error:
            self._found += error.problems
            if len(self._found) >= _MAX_PROBLEMS:
                self.raise_any()

    def raise_any(self) -> None:
        if self._found:
            raise InvalidPolicy(*self._found)


@dataclass(frozen=True)
class Part:
    node: Node

    @property
    def line(self) -> int:
        return int(self.node.start_mark.line) + 1

    def error(self, message: str) -> InvalidPolicy:
        return InvalidPolicy(Problem(self.line, message))

    def text(self) -> str:
        if not isinstance(self.node, ScalarNode) or not self.node.value:
            raise self.error(_("Expected a single value here."))
        return ascii_digits(storable(self.node.value)).strip()

    def choice(self, choices: Collection[str]) -> str:
        word = self.text()
        if word in choices:
            return word
        shown = word if len(word) <= 40 else f"{word[:40]}…"
        if close := get_close_matches(shown, choices, n=1, cutoff=0.75):
            raise self.error(_("Unknown “{word}”. Did you mean “{other}”?").format(word=shown, other=close[0]))
        listing = ", ".join(sorted(choices))
        raise self.error(_("Unknown “{word}”. Use one of: {choices}.").format(word=shown, choices=listing))

    def entries(self) -> list["Part"]:
        if isinstance(self.node, SequenceNode):
            return [Part(node) for node in self.node.value]
        if self.node.value == "":
            return []
        raise self.error(_("Expected a list here, each entry starting with “- ”."))

    def any_number(self) -> list["Part"]:
        return self.entries() if isinstance(self.node, SequenceNode) or self.node.value == "" else [self]

    def one_or_more(self) -> list["Part"]:
        parts = self.entries() if isinstance(self.node, SequenceNode) else [self]
        if not parts:
            raise self.error(_("This list is empty."))
        return parts

    def fields(self, *, required: Collection[str] = (), optional: Collection[str] = ()) -> dict[str, "Part"]:
        if not isinstance(self.node, MappingNode):
            raise self.error(_("Expected “key: value” pairs here."))
        problems = Problems()
        fields: dict[str, Part] = {}
        for key, value in self.node.value:
            with problems.collecting():
                name = Part(key).choice([*required, *optional])
                if name in fields:
                    raise Part(key).error(_("Duplicate key “{key}”.").format(key=name))
                if value.value == "":
                    value.start_mark = key.start_mark  # YAML places a missing value at whatever comes next.
                fields[name] = Part(value)
        problems.raise_any()
        if missing := [name for name in required if name not in fields]:
            raise self.error(_("“{key}” is missing.").format(key=missing[0]))
        return fields


def decode(content: bytes) -> str:
    """A file as an editor saved it. Notepad's "Unicode" is UTF-16."""
    if len(content) > MAX_BYTES:
        raise _too_long()
    encoding = "utf-16" if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InvalidPolicy(Problem(line, _("This is not UTF-8 text. Save the file as UTF-8."))) from None


def parse(source: str) -> Part:
    if len(source) > MAX_CHARACTERS:
        raise _too_long()
    text = "".join(map(_as_it_looks, source.replace("\r\n", "\n").replace("\r", "\n")))
    reader = YAML(typ="safe", pure=True)
    reader.composer.warn_double_anchors = False  # Nothing can refer to one, and each warning would quote the policy.
    try:
        _check_shape(text)
        root = reader.compose(text)
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InvalidPolicy(Problem(line, _("This line holds a control character."))) from None
    except MarkedYAMLError as error:
        # An unclosed quote or bracket is noticed later than where it opens.
        is_unclosed = any(words in str(error.context) for words in ("flow", "quoted", "simple key"))
        mark = error.context_mark if is_unclosed and error.context_mark else error.problem_mark
        line = mark.line + 1 if mark else 1
        raise InvalidPolicy(Problem(line, _("This is not valid YAML: {cause}.").format(cause=_cause(error)))) from None
    except (AssertionError, ValueError, OverflowError):
        # What the library raises for an unknown %YAML version or an impossible \U escape.
        raise InvalidPolicy(Problem(1, _("This is not valid YAML."))) from None
    if root is None:
        raise InvalidPolicy(Problem(1, _("The policy is empty.")))
    return Part(root)


def _too_long() -> InvalidPolicy:
    return InvalidPolicy(Problem(1, _("A policy has at most {count} characters.").format(count=MAX_CHARACTERS)))


def _cause(error: MarkedYAMLError) -> str:
    """The library's account is in English, and speaks of tokens."""
    account = f"{error.context} {error.problem}"
    causes = {
        "'\\t'": _("indent with spaces, not tabs"),
        "single document": _("a policy is one document, so remove the second “---”"),
        "escape": _("a backslash between double quotes begins an escape, so use single quotes"),
        "quoted scalar": _("a quotation mark is not closed"),
        "flow": _("a bracket is not closed, or a comma is missing"),
        "simple key": _("a colon and a space are missing after the key"),
        "not allowed here": _("check the indentation, and that a line has only one “key: value”"),
        "block": _("this line is not indented like those it belongs with"),
    }
    other = _("a character here has a special meaning, so put the value in quotes")
    return next((cause for words, cause in causes.items() if words in account), other)


def _as_it_looks(character: str) -> str:
    """Direction marks, byte-order marks and odd spaces come along with copied text, and nobody can see them."""
    return {"Cf": "", "Zs": " "}.get(unicodedata.category(character), character)


def _check_shape(text: str) -> None:
    """Runs on the event stream, before anything recurses or expands."""
    depth = 0
    for count, event in enumerate(YAML(typ="safe", pure=True).parse(text)):
        if count > _MAX_EVENTS:
            raise InvalidPolicy(Problem(event.start_mark.line + 1, _("This policy has too many entries.")))
        depth += isinstance(event, CollectionStartEvent) - isinstance(event, CollectionEndEvent)
        if isinstance(event, AliasEvent):
            raise InvalidPolicy(Problem(event.start_mark.line + 1, _("Aliases are not allowed. Write the value out.")))
        if depth > MAX_DEPTH:
            raise InvalidPolicy(Problem(event.start_mark.line + 1, _("This is nested too deeply.")))
