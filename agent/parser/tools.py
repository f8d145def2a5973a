"""The tools of `tools.toml`, and which of them a clause names."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from importlib.resources import files

from agent.parser.tokens import CLUES, Role, Token, any_has


class Slot(StrEnum):
    AMOUNT = auto()
    SHARE = auto()
    ID = auto()
    SEARCH = auto()
    NOTE = auto()
    DESCRIPTION = auto()
    DAYS = auto()


@dataclass(frozen=True)
class Tool:
    name: str
    writes: bool
    forms: tuple[frozenset[str], ...]
    takes: frozenset[Slot]
    needs: tuple[Slot, ...]


@cache
def tools() -> tuple[Tool, ...]:
    declared = tomllib.loads((files("agent.parser") / "tools.toml").read_text(encoding="utf-8"))
    return tuple(
        Tool(
            name=name,
            writes=tool.get("writes", False),
            forms=tuple(frozenset([f"verb:{verb}", *rest]) for verb, *rest in map(str.split, tool["forms"])),
            takes=frozenset(map(Slot, tool["takes"])),
            needs=tuple(map(Slot, tool.get("needs", []))),
        )
        for name, tool in declared.items()
    )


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
