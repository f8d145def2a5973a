"""JSON Schema in the plain form that every MCP client and model provider takes."""

from typing import Any

from agent.api_client import STATES, Document

_REASONS = {"type": "array", "items": {"type": "object"}, "description": "Each has a code and a message."}
# Nothing is required, since some clients hold an error's content to this schema too.
ACTION: Document = {
    "type": "object",
    "properties": {
        "id": {"type": "string"},
        "state": {"type": "string", "enum": STATES},
        "summary": {"type": "string"},
        "reasons": _REASONS,
        "next_step": {"type": "string"},
    },
}
VERDICT: Document = {"type": "object", "properties": {"reasons": _REASONS}}
PAGE: Document = {"type": "object", "properties": {"results": {"type": "array", "items": {"type": "object"}}}}
ANY_OBJECT: Document = {"type": "object"}


def plain(schema: Document) -> Document:
    """With references written out, an optional field as its bare type, and no titles or private keywords."""
    return _plain(schema, schema.get("$defs", {}))


def _plain(schema: Document, definitions: Document) -> Document:
    node = dict(schema)
    if "$ref" in node:
        return _plain(definitions[node.pop("$ref").rpartition("/")[2]] | node, definitions)
    if choices := [one for one in node.pop("anyOf", ()) if one != {"type": "null"}]:
        if len(choices) == 1:
            return _plain(choices[0] | node, definitions)
        node["anyOf"] = [_plain(one, definitions) for one in choices]
    if "properties" in node:
        node["properties"] = {name: _plain(one, definitions) for name, one in node["properties"].items()}
    if "items" in node:
        node["items"] = _plain(node["items"], definitions)
    return {keyword: value for keyword, value in node.items() if _is_kept(keyword, value)}


def _is_kept(keyword: str, value: Any) -> bool:
    return keyword not in {"$defs", "title"} and not keyword.startswith("x-") and (keyword, value) != ("default", None)
