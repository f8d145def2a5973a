"""The catalogue as a model sees it: small schemas, the likeliest tools first."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from django.utils import translation

from agent.llm.messages import ToolSpec
from agent.offline.records import MODELS
from approvals.access import tools_for
from approvals.catalogue import TOOLS
from approvals.catalogue.terms import Kind, kind_of
from merchants.models import Member
from merchants.text import ascii_digits

# The chat sets these itself, or cannot give them.
_NOT_FOR_A_MODEL = {"page", "page_size", "files"}
_KEPT = {"type", "description", "enum", "items", "properties", "required"}
_IN_CAPITALS = MODELS.keys() - {"product_id"}  # A shop may choose that one itself.
_LONGEST_ENUM = 12
_ALWAYS_USEFUL = "find_payments"


def tools_of(member: Member, *, likeliest: Sequence[str]) -> list[ToolSpec]:
    """All that the member may use: those named, then the rest of their areas, then the others."""
    named = list(dict.fromkeys(name for name in (*likeliest, _ALWAYS_USEFUL) if name in TOOLS))
    areas = [_area(name) for name in named]

    def rank(name: str) -> tuple[int, int]:
        if name in named:
            return 0, named.index(name)
        return (1, areas.index(_area(name))) if _area(name) in areas else (2, 0)

    return [_spec(name) for name in sorted((tool.name for tool in tools_for(member)), key=rank)]


def as_meant(value: Any, name: str = "") -> Any:
    """A model's arguments without what it was not offered or left blank, and in the spelling that the tools take."""
    if isinstance(value, dict):
        given = {key: as_meant(one, key) for key, one in value.items() if key not in _NOT_FOR_A_MODEL}
        return {key: one for key, one in given.items() if one != ""}
    if isinstance(value, list):
        return [as_meant(one) for one in value]
    if not isinstance(value, str):
        return value
    if name in _IN_CAPITALS or kind_of(name) is Kind.CURRENCY:
        return value.strip().upper()
    return ascii_digits(value.strip()).replace("٫", ".") if kind_of(name) is Kind.AMOUNT else value.strip()


def _area(name: str) -> str:
    return type(TOOLS[name]).__module__


@cache
def _spec(name: str) -> ToolSpec:
    schema = TOOLS[name].arguments.model_json_schema()
    with translation.override("en"):
        description = str(TOOLS[name].description)
    return ToolSpec(name=name, description=description, parameters=_small(schema, schema.get("$defs", {})))


def _small(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Without references, alternatives or bounds, which small models stumble on. The tool still checks them all."""
    for option in schema.get("anyOf", [])[:1]:
        schema = option | schema
    if reference := schema.get("$ref"):
        schema = definitions[reference.rpartition("/")[2]] | schema
    small = {key: value for key, value in schema.items() if key in _KEPT}
    if len(small.get("enum", ())) > _LONGEST_ENUM:
        del small["enum"]
    if "items" in small:
        small["items"] = _small(small["items"], definitions)
    if "properties" in small:
        wanted = {name: one for name, one in small["properties"].items() if name not in _NOT_FOR_A_MODEL}
        small["properties"] = {name: _small(one, definitions) for name, one in wanted.items()}
    return small
