"""Gives what a model wrote the types of its schema, as JSON that any database can store. It does not validate."""

from contextlib import suppress
from decimal import Decimal
from typing import Any

from agent.llm.errors import Garbled
from agent.llm.literals import MAX_DEPTH, NUMBER, UNSTORABLE, Number, literal

Schema = dict[str, Any]


class Untyped(str):
    """A value from between two tags, where nothing tells null from the word "null"."""


def read_arguments(given: Any, schema: Schema) -> dict[str, Any]:
    for _ in range(2):  # Some servers encode twice.
        if isinstance(given, str):
            given = literal(given) if given.strip() else None
    if not isinstance(given, dict | None):
        raise Garbled("arguments that are not an object")
    return _object(given or {}, schema, 0)


def storable(text: str) -> str:
    if UNSTORABLE.search(text):
        raise Garbled("a character that cannot be stored")
    return str(text)


def verbatim(value: Any, depth: int = 0) -> Any:
    """What an endpoint wants back, unchanged."""
    if depth > MAX_DEPTH:
        raise Garbled("nested too deeply")
    if isinstance(value, dict):
        return {storable(key): verbatim(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [verbatim(item, depth + 1) for item in value]
    return _typed(value, {}, depth)


def _typed(value: Any, schema: Schema, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise Garbled("nested too deeply")
    options = _options(schema)
    if isinstance(value, str) and "string" not in options:
        value = _decoded(value, options)
    if isinstance(value, dict):
        return _object(value, options.get("object", {}), depth)
    if isinstance(value, list):
        return [_typed(item, options.get("array", {}).get("items", {}), depth + 1) for item in value]
    if isinstance(value, Number):
        return _number(value.exact(), options)
    return storable(value) if isinstance(value, str) else value


def _number(exact: Decimal, options: dict[str, Schema]) -> int | str:
    text = f"{exact:f}"
    if "integer" in options and exact == int(exact):
        return int(exact)
    return text if "string" in options or "." in text else int(exact)


def _object(fields: dict[str, Any], schema: Schema, depth: int) -> dict[str, Any]:
    typed = {}
    for key, value in fields.items():
        if isinstance(value, Untyped) and value in ("null", "None"):
            value = None
        if value is not None or key in schema.get("required", ()):
            wanted = schema.get("properties", {}).get(key, schema.get("additionalProperties"))
            typed[storable(key)] = _typed(value, wanted, depth + 1)
    return typed


def _decoded(text: str, options: dict[str, Schema]) -> Any:
    """The value that a string spells, if the schema wants that kind. Otherwise the string, for validation to refuse."""
    bare = text.strip()
    if "boolean" in options and bare.lower() in ("true", "false"):
        return bare.lower() == "true"
    if options.keys() & {"integer", "number"} and NUMBER.fullmatch(bare):
        return Number(bare)
    if {"[": "array", "{": "object"}.get(bare[:1]) in options:
        with suppress(Garbled):
            return literal(bare)
    return text


def _options(schema: Any) -> dict[str, Schema]:
    """Each type that a schema allows, with the branch that describes it."""
    if not isinstance(schema, dict):
        return {}
    kinds = schema.get("type", [])
    if not kinds and any(isinstance(choice, str) for choice in schema.get("enum", ())):
        kinds = "string"
    options = dict.fromkeys([kinds] if isinstance(kinds, str) else kinds, schema)
    for keyword in ("anyOf", "oneOf", "allOf"):
        for branch in schema.get(keyword, ()):
            options = _options(branch) | options
    return options
