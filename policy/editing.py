"""Structured edits of a policy's source, which keep its comments and layout.

Values are what the YAML holds: text, lists and dicts. Whether they make a valid policy is for the compiler to say.
"""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from functools import lru_cache
from typing import Any, Literal

from django.utils.translation import gettext as _

from merchants.money import Money
from policy.document import InvalidPolicy, Part, Problem, parse
from policy.entries import money_text
from policy.layout import Layout, data, meaning
from policy.vocabulary import AMOUNT, RUNNING_TOTAL

Entry = dict[str, Any]
Section = Literal["rules", "limits"]

SECTIONS: tuple[Section, ...] = ("rules", "limits")
SETTINGS: dict[str, Any] = {  # With their defaults.
    "approval.expires_after": "24h",
    "approval.self_approval": "false",
    "execution.release": "automatic",
    "execution.on_uncertain": "replay",
    "signals.anomaly": "false",
    "tools_off": [],
}
_USUAL_APPROVERS = {"role": "manager", "count": "1"}


class NoSuchEntry(LookupError):
    """No rule or limit has this id, perhaps because someone else has just removed it."""


class Editor:
    """Make any number of edits, then take `source()`. Raises InvalidPolicy for a text whose entries cannot be told."""

    def __init__(self, source: str) -> None:
        self._source, self._root = source, _readable(source)
        self._document: dict[str, Any] = data(self._root.node)
        self._renamed: dict[str, str] = {}

    def source(self) -> str:
        """The same text, byte for byte, if nothing has changed."""
        text = Layout(self._source, self._renamed).written(self._root.node, self._document)
        if meaning(data(_readable(text).node)) != meaning(self._document):
            raise InvalidPolicy(Problem(1, _("This change could not be written into the text. Make it in the YAML.")))
        return text

    def entries(self, section: Section) -> list[Entry]:
        return deepcopy(self._document.get(section) or [])

    def entry(self, name: str) -> Entry:
        entries, index = self._find(name)
        return deepcopy(entries[index])

    def free_id(self, wanted: str) -> str:
        taken = {entry["id"] for section in SECTIONS for entry in self._document.get(section) or []}
        return next(
            name for n in range(1, len(taken) + 2) if (name := f"{wanted}-{n}" if n > 1 else wanted) not in taken
        )

    def add(self, section: Section, entry: Mapping[str, Any], *, before: str | None = None) -> None:
        """At the end, without `before`."""
        new = self._checked(entry, old={})
        entries = self._document.get(section) or []
        entries.insert(_index(entries, before), new)
        self._document[section] = entries

    def change(self, name: str, entry: Mapping[str, Any]) -> None:
        """`entry` is the whole of it, and may have another id."""
        entries, index = self._find(name)
        entries[index] = self._checked(entry, old=entries[index])
        self._renamed[entries[index]["id"]] = self._renamed.pop(name, name)

    def move(self, name: str, *, before: str | None) -> None:
        entries, index = self._find(name)
        target = _index(entries, before)
        entries.insert(target - (target > index), entries.pop(index))

    def remove(self, name: str) -> None:
        entries, index = self._find(name)
        del entries[index]

    def setting(self, name: str) -> Any:
        section, _dot, key = name.rpartition(".")
        return deepcopy(((self._document.get(section) or {}) if section else self._document).get(key, SETTINGS[name]))

    def set(self, name: str, value: object) -> None:
        """`name` is one of SETTINGS."""
        written = _written(value)
        if meaning(self.setting(name)) == meaning(written):
            return
        section, _dot, key = name.rpartition(".")
        top = section or key
        if top not in self._document:
            pairs = list(self._document.items())
            pairs.insert(list(self._document).index("rules"), (top, ""))
            self._document = dict(pairs)
        self._document[top] = {**(self._document[top] or {}), key: written} if section else written

    def currencies(self) -> list[str]:
        return listed(self._document["currencies"])

    def amounts(self) -> dict[str, list[str]]:
        """By place, such as `refund-large.amount.over` or `daily-refunds.max`."""
        return {place: listed(holder[key]) for place, holder, key in self._places()}

    def parsed_amounts(self) -> dict[str, list[Money]]:
        """Of a text that compiles."""
        return {place: [Money.from_text(meaning(text)) for text in texts] for place, texts in self.amounts().items()}

    def set_currencies(self, currencies: Sequence[str], *, amounts: Mapping[str, Sequence[Money]]) -> None:
        """`amounts` goes by place. Nothing is converted: the compiler names each place that still lacks a currency."""
        self._document["currencies"] = list(currencies)
        for place, holder, key in self._places():
            known = {str(text).upper()[-3:]: text for text in [*listed(holder[key]), *_written(amounts.get(place, []))]}
            if kept := [known[currency] for currency in currencies if currency in known]:
                holder[key] = kept if len(kept) > 1 else kept[0]

    def _places(self) -> Iterator[tuple[str, dict[str, Any], str]]:
        for entry in (entry for section in SECTIONS for entry in self._document.get(section) or []):
            for fact in (AMOUNT.name, RUNNING_TOTAL.name):
                if isinstance(when := entry.get("when"), dict) and isinstance(bounds := when.get(fact), dict):
                    yield from ((f"{entry['id']}.{fact}.{key}", bounds, key) for key in bounds)
            if "max" in entry:
                yield f"{entry['id']}.max", entry, "max"

    def _find(self, name: str) -> tuple[list[Entry], int]:
        for entries in (self._document.get(section) or [] for section in SECTIONS):
            if any(entry["id"] == name for entry in entries):
                return entries, _index(entries, name)
        raise NoSuchEntry(name)

    def _checked(self, entry: Mapping[str, Any], *, old: Entry) -> Entry:
        new: Entry = _written(entry)
        if not new.get("id"):
            raise InvalidPolicy(Problem(1, _("“{key}” is missing.").format(key="id")))
        if new["id"] not in {old.get("id"), self.free_id(new["id"])}:
            raise InvalidPolicy(Problem(1, _("Duplicate id “{id}”.").format(id=new["id"])))
        before, after = old.get("approvers", {}), new.get("approvers", {})
        comparable = isinstance(before, dict) and isinstance(after, dict) and new.get("then") == "needs_approval"
        if comparable and _USUAL_APPROVERS | before == _USUAL_APPROVERS | after:  # A form spells out the defaults.
            new.pop("approvers", None)
            new |= {"approvers": before} if "approvers" in old else {}
        return new


def listed(value: Any) -> list[Any]:
    """The language takes one value wherever it takes a list."""
    return list(value) if isinstance(value, list) else [value]


@lru_cache(maxsize=16)
def _readable(source: str) -> Part:
    root = parse(source)
    sections = {name.partition(".")[0] for name in SETTINGS}
    top = root.fields(required=("version", "currencies", "rules"), optional=("limits", *sections))
    for name in (sections - {"tools_off"}) & top.keys():
        top[name].fields(optional=[key.partition(".")[2] for key in SETTINGS])
    seen = set()
    for entry in (entry for section in SECTIONS if section in top for entry in top[section].entries()):
        keys = ("when", "then", "approvers", "window", "per", "max", "max_count")
        if (name := entry.fields(required=["id"], optional=keys)["id"].text()) in seen:
            raise entry.error(_("Duplicate id “{id}”.").format(id=name))
        seen.add(name)
    return root


def _index(entries: list[Entry], name: str | None) -> int:
    names = [*(entry["id"] for entry in entries), None]
    if name not in names:
        raise NoSuchEntry(name)
    return names.index(name)


def _written(value: object) -> Any:
    """Money, numbers and flags become text, and a key that holds None is left out."""
    if isinstance(value, Mapping):
        return {key: _written(inner) for key, inner in value.items() if inner is not None}
    if isinstance(value, list | tuple | set | frozenset):
        return list(map(_written, value if isinstance(value, list | tuple) else sorted(value)))
    if isinstance(value, Money):
        return money_text(value)
    return str(value).lower() if isinstance(value, bool) else str(value)
