"""Filling in a scenario's placeholders, and holding its patterns against what happened."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any, TypeVar

from config.evaluation.scenario import BadScenario

T = TypeVar("T")

_PLACEHOLDER = re.compile(r"\{(\w+)\.([\w.-]+)\}", re.ASCII)
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")


def fill(value: Any, result_of: Callable[[str], Any]) -> Any:
    """Replace each `{name.field}` in any text of the value. A field may be a path, as in `items.0.id`."""

    def look_up(placeholder: re.Match[str]) -> str:
        found = result_of(placeholder[1])
        if found is None:
            return placeholder[0]
        try:
            for key in placeholder[2].split("."):
                found = found(int(key)) if callable(found) else found[int(key) if isinstance(found, list) else key]
        except (LookupError, TypeError, ValueError):
            raise BadScenario(f"{placeholder[0]} has no value.") from None
        return str(found)

    if isinstance(value, dict):
        return {key: fill(one, result_of) for key, one in value.items()}
    if isinstance(value, list):
        return [fill(one, result_of) for one in value]
    return _PLACEHOLDER.sub(look_up, value) if isinstance(value, str) else value


def fits(pattern: Any, value: Any) -> bool:
    """A table may have more keys than its pattern. A list has just its pattern's items, in any order."""
    if isinstance(pattern, dict):
        return isinstance(value, dict) and all(fits(one, value.get(key)) for key, one in pattern.items())
    if isinstance(pattern, list):
        return isinstance(value, list) and unpaired(pattern, value) == ([], [])
    if isinstance(pattern, str) and isinstance(value, str):
        if "." in pattern and _NUMBER.fullmatch(pattern) and _NUMBER.fullmatch(value):
            return Decimal(pattern) == Decimal(value)
        return pattern.casefold() == value.casefold()
    return bool(pattern == value)


def unpaired(patterns: Sequence[Any], values: Sequence[T]) -> tuple[list[Any], list[T]]:
    """The patterns and the values that are left when each pattern has taken one value that fits it."""
    missing, surplus = [], list(values)
    for pattern in patterns:
        index = next((index for index, value in enumerate(surplus) if fits(pattern, value)), None)
        if index is None:
            missing.append(pattern)
        else:
            del surplus[index]
    return missing, surplus


def shows(document: Any, patterns: Sequence[Any]) -> bool:
    """Whether each pattern fits some part of the document, at any depth."""
    return all(any(fits(pattern, part) for part in _parts(document)) for pattern in patterns)


def _parts(document: Any) -> Iterator[Any]:
    yield document
    if isinstance(document, dict | list):
        for child in document.values() if isinstance(document, dict) else document:
            yield from _parts(child)
