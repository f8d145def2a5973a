"""What the two APIs have in common: a request before it is spelt, and an answer before it is read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from agent.llm.literals import dig
from agent.llm.messages import Dialect, Entry, ToolSpec
from agent.llm.written_calls import RawCall


@dataclass(frozen=True)
class Question:
    entries: Sequence[Entry]
    tools: Sequence[ToolSpec] = ()
    schema: dict[str, Any] | None = None

    def output_format(self, dialect: Dialect) -> dict[str, Any] | None:
        if self.schema is None or dialect.json_mode == "prompt":
            return None
        if dialect.json_mode == "json_object":
            return {"type": "json_object"}
        return {"type": "json_schema", "name": "answer", "schema": self.schema, "strict": _closed(self.schema)}


@dataclass
class Answer:
    text: str = ""
    calls: list[RawCall] = field(default_factory=list)
    echo: list[dict[str, Any]] = field(default_factory=list)
    cut: bool = False
    filtered: bool = False


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def text_of(content: Any) -> str:
    """A message's content is a string or a list of parts, of which some may be reasoning."""
    texts = [
        dig(part, "text") if dig(part, "type") in ("text", "output_text") and not dig(part, "thought") else part
        for part in listed(content)
    ]
    return "".join(text for text in texts if isinstance(text, str))


def refuses(content: Any) -> bool:
    return any(dig(part, "type") == "refusal" for part in listed(content))


def _closed(schema: dict[str, Any]) -> bool:
    """OpenAI's strict mode takes only objects that require each of their fields and allow no others."""
    fields = schema.get("properties", {})
    if schema.get("type") == "object" and (
        schema.get("additionalProperties") is not False or set(schema.get("required", ())) != set(fields)
    ):
        return False
    return all(map(_closed, [*fields.values(), *schema.get("anyOf", ()), *listed(schema.get("items"))]))
