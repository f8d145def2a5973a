"""Turns an endpoint's answer into a Reply, or refuses all of it."""

import re
import secrets
import string
from collections.abc import Sequence
from typing import Any

from agent.llm.arguments import Schema, read_arguments, storable, verbatim
from agent.llm.content import Content
from agent.llm.errors import Garbled, Silent
from agent.llm.literals import UNSTORABLE, Cursor, to_json
from agent.llm.messages import Reply, ToolCall, ToolSpec
from agent.llm.prompts import NO_TOOL
from agent.llm.wire import Answer
from agent.llm.written_calls import RawCall

MAX_CALLS = 32
MAX_NAME = 200


class SchemaIgnored(Garbled):
    """The reply is not the object that was asked for."""


def read_plan(answer: Answer, known: Sequence[ToolSpec], *, as_intent: bool) -> Reply:
    if not answer.calls and not answer.text.strip():
        raise Silent("an empty reply")
    schemas = {tool.name: tool.parameters for tool in known}
    content = Content(answer.text, known=schemas)
    text, calls = content.text, answer.calls
    if as_intent and not calls and _is_intent(content.value) and len(content.calls) <= 1:
        text, calls = _intent(content.value)
    elif as_intent and not calls and (_is_intent(content.value) or re.search(r'"tool"\s*:', text)):
        raise Garbled("an intent that is not the whole reply")
    elif not calls:
        if content.broken:
            raise Garbled("a call that cannot be read")
        calls = [call for call in content.calls if _name(call.name, schemas) in schemas]
    elif content.broken:
        text = ""
    if len(calls) > MAX_CALLS:
        raise Garbled("too many calls")
    return _reply(text, [_call(call, schemas) for call in calls], verbatim(answer.echo))


def read_writing(answer: Answer, schema: Schema | None) -> Reply:
    content = Content(answer.text, known=())
    if schema is None:
        return _reply(content.text, [], [])
    fields = read_arguments(_only_object(content), schema)
    if content.calls and not fields.keys() <= schema.get("properties", {}).keys():
        raise SchemaIgnored("a call in place of the object")
    if not fields.keys() >= set(schema.get("required", ())):
        raise SchemaIgnored("an object that lacks a required field")
    return Reply(text=to_json(fields))


def _reply(text: str, calls: list[ToolCall], echo: list[dict[str, Any]]) -> Reply:
    text = UNSTORABLE.sub("", text).strip()
    if not text and not calls:
        raise Garbled("nothing to show or do")
    return Reply(text=text, calls=calls, echo=echo)


def _is_intent(value: Any) -> bool:
    return isinstance(value, dict) and ("tool" in value or value.keys() == {"text"})


def _intent(value: dict[str, Any]) -> tuple[str, list[RawCall]]:
    if not value.keys() <= {"tool", "arguments", "text"}:
        raise Garbled("an intent with unknown fields")
    name, text = value.get("tool"), value.get("text")
    calls = [] if name in (NO_TOOL, "", None) else [RawCall(name, value.get("arguments"))]
    return Content(text, known=()).text if isinstance(text, str) else "", calls


def _only_object(content: Content) -> Any:
    """The reply's one object, which a server that ignores the schema lets a model wrap in a sentence."""
    if isinstance(content.value, dict):
        return content.value
    cursor = Cursor(content.text)
    if content.value is None and cursor.take(r"[^{]*(?=\{)"):
        try:
            value = cursor.value()
            cursor.expect(r"[^{}]*\Z")
        except Garbled as error:
            raise SchemaIgnored(error.cause) from None
        return value
    raise SchemaIgnored("no JSON object")


def _name(given: Any, schemas: dict[str, Schema]) -> str:
    if not isinstance(given, str) or not given.strip() or len(given) > MAX_NAME:
        raise Garbled("a call with no usable name")
    # Some servers leave a namespace before the name, or a piece of their markup after it.
    bare = re.sub(r"^(?:functions|tools|default_api)\.|<\|.*", "", given.strip())
    return bare if bare in schemas else storable(given)


def _call(call: RawCall, schemas: dict[str, Schema]) -> ToolCall:
    name = _name(call.name, schemas)
    return ToolCall(
        id="".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(9)),  # Mistral takes no other.
        name=name,
        arguments=read_arguments(call.arguments, schemas.get(name, {})),
        echo=verbatim(call.echo or {}),
    )
