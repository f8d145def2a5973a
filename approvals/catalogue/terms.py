"""A call's arguments as a flat list of terms, so that any tool's can be compared, traced and shown."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from approvals.catalogue.arguments import PERSONAL, Arguments


class Kind(Enum):
    AMOUNT = auto()
    CURRENCY = auto()
    ID = auto()
    ADDRESS = auto()
    REFERENCE = auto()
    PROSE = auto()
    OTHER = auto()


# By the last word of an argument's name.
_KINDS = {
    "amount": Kind.AMOUNT,
    "currency": Kind.CURRENCY,
    "id": Kind.ID,
    **dict.fromkeys(("recipient", "address", "email"), Kind.ADDRESS),
    **dict.fromkeys(("ref", "number"), Kind.REFERENCE),
}


@dataclass(frozen=True, kw_only=True)
class Term:
    path: str  # "amount", or "items.0.amount".
    kind: Kind
    value: Any
    is_required: bool

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]


def kind_of(name: str, *, otherwise: Kind = Kind.OTHER) -> Kind:
    return _KINDS.get(name.rpartition("_")[2], otherwise)


def flatten(arguments: Arguments, prefix: str = "") -> Iterator[Term]:
    for name, value in arguments.stored().items():
        field, parts = type(arguments).model_fields[name], getattr(arguments, name)
        if isinstance(parts, list) and all(isinstance(part, Arguments) for part in parts):
            for index, part in enumerate(parts):
                yield from flatten(part, f"{prefix}{name}.{index}.")
        else:
            unnamed = Kind.PROSE if field.json_schema_extra == PERSONAL else Kind.OTHER
            kind = kind_of(name, otherwise=unnamed)
            yield Term(path=prefix + name, kind=kind, value=value, is_required=field.is_required())


def essence(arguments: Arguments, *, with_required_prose: bool = False) -> list[list[tuple[str, str]]]:
    """Equal for two calls that differ only in their wording, in the order of their items, or in spelling out a "no"."""
    groups: dict[str, list[tuple[str, str]]] = {}
    for term in flatten(arguments):
        is_wording = term.kind is Kind.PROSE and not (with_required_prose and term.is_required)
        if not is_wording and term.value is not False:
            groups.setdefault(term.path.removesuffix(term.name), []).append((term.name, str(term.value)))
    return sorted(groups.values())
