"""The tools of `tools.toml`, and which of those with `forms` a clause names."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cache
from importlib.resources import files
from typing import Any

from agent.parser.tokens import CLUES, Role, Token, any_has


class Slot(StrEnum):
    AMOUNT = auto()
    SHARE = auto()
    ID = auto()
    SEARCH = auto()
    NOTE = auto()
    DESCRIPTION = auto()
    DAYS = auto()
    PERIOD = auto()
    ITEMS = auto()


@dataclass(frozen=True)
class Tool:
    """An entry of `tools.toml`, which describes the fields."""

    name: str
    writes: bool
    forms: tuple[frozenset[str], ...]
    takes: frozenset[Slot]
    needs: tuple[str, ...]
    frames: tuple[frozenset[str], ...] = ()
    target: str | None = None
    values: tuple[str, ...] = ()
    addresses: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    purpose: str | None = None
    dictated: str | None = None
    plain_id: str | None = None
    changes: bool = False
    further_needs: Mapping[str, str] = field(default_factory=dict)
    then: Mapping[str, str] = field(default_factory=dict)

    @property
    def lists(self) -> bool:
        return self.name.startswith("list_")


@cache
def tools() -> tuple[Tool, ...]:
    declared = tomllib.loads((files("agent.parser") / "tools.toml").read_text(encoding="utf-8"))
    return tuple(declare(name, entry) for name, entry in declared.items())


def declare(name: str, entry: Mapping[str, Any]) -> Tool:
    fields: dict[str, Any] = {"writes": False, "needs": ()}
    fields |= {key: tuple(value) if isinstance(value, list) else value for key, value in entry.items()}
    for key in ("forms", "frames"):
        fields[key] = tuple(frozenset([f"verb:{verb}", *rest]) for verb, *rest in map(str.split, entry.get(key, ())))
    fields["takes"] = frozenset(map(Slot, entry.get("takes", ())))
    return Tool(name=name, **fields)


def tool_for(verb: str, others: Sequence[Token]) -> Tool | None:
    """The tool that this verb names, given the other words of its clause."""
    nouns = {token.roles[Role.NOUN] for token in others if token.has(Role.NOUN)}
    present = {f"verb:{verb}", *(nouns or [f"verb:{verb}!"])}
    if any_has(others, Role.ID):
        present.add("+id")
    elif any(token.is_free or (token.has(*CLUES, Role.AMOUNT) and _narrows(token)) for token in others):
        present.add("+search")
    elif any_has(others, Role.PRONOUN):
        present.add("+id")
    return next((tool for tool in tools() if any(form <= present for form in tool.forms)), None)


def _narrows(token: Token) -> bool:
    """False for the words of "all of today's payments", which is a listing."""
    return not token.has(Role.PERIOD, Role.REST)
