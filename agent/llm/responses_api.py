"""The Responses API. The endpoint stores nothing, so each request carries the whole history."""

from typing import Any

from agent.llm.errors import Unreachable
from agent.llm.literals import dig, to_json
from agent.llm.messages import Dialect, Entry, Result, Said
from agent.llm.wire import Answer, Question, listed, refuses, text_of
from agent.llm.written_calls import RawCall

PATH = "responses"


def request(question: Question, dialect: Dialect, max_output_tokens: int) -> dict[str, Any]:
    body: dict[str, Any] = {
        "input": [item for entry in question.entries for item in _items(entry, dialect)],
        "max_output_tokens": max_output_tokens,
        "store": False,
    }
    if dialect.takes_encrypted_reasoning:
        body["include"] = ["reasoning.encrypted_content"]
    if question.tools:
        # Strict is this API's default, and makes a model fill in every optional field.
        body["tools"] = [{"type": "function", **tool.model_dump(), "strict": False} for tool in question.tools]
    if shape := question.output_format(dialect):
        body["text"] = {"format": shape}
    return body


def answer(body: Any) -> Answer:
    if not isinstance(dig(body, "output"), list):
        raise Unreachable("not a response")
    if dig(body, "status") == "failed":
        raise Unreachable("failed while answering")
    found = Answer(
        cut=any(dig(part, "status") not in ("completed", None) for part in [body, *body["output"]]),
        filtered=dig(body, "incomplete_details", "reason") == "content_filter",
    )
    for item in body["output"]:
        match dig(item, "type"):
            case "message" if item.get("role") in ("assistant", None):
                found.text += ("\n\n" if found.text else "") + text_of(item.get("content"))
                found.filtered |= refuses(listed(item.get("content")))
            case "function_call":
                found.calls.append(RawCall(item.get("name"), item.get("arguments")))
            case "reasoning" if item.get("encrypted_content"):
                kept = {key: item[key] for key in ("type", "id", "encrypted_content") if key in item}
                found.echo.append(kept | {"summary": []})
    return found


def _items(entry: Entry, dialect: Dialect) -> list[dict[str, Any]]:
    if isinstance(entry, Said):
        return [{"role": entry.role, "content": entry.text}]
    if isinstance(entry, Result):
        return [{"type": "function_call_output", "call_id": entry.call_id, "output": to_json(entry.content)}]
    items = list(entry.echo) if dialect.takes_encrypted_reasoning else []
    if entry.text:
        # llama.cpp refuses an assistant's message in the short form.
        items.append({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": entry.text}]})
    return items + [
        {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": to_json(call.arguments)}
        for call in entry.calls
    ]
