"""Chat Completions."""

from typing import Any

from agent.llm.errors import Unreachable
from agent.llm.literals import dig, to_json
from agent.llm.messages import Dialect, Entry, Result, Said
from agent.llm.wire import Answer, Question, listed, refuses, text_of
from agent.llm.written_calls import RawCall

PATH = "chat/completions"


def request(question: Question, dialect: Dialect, max_output_tokens: int) -> dict[str, Any]:
    body: dict[str, Any] = {
        "messages": [_message(entry) for entry in question.entries],
        dialect.output_cap: max_output_tokens,
    }
    if question.tools:
        body["tools"] = [{"type": "function", "function": tool.model_dump()} for tool in question.tools]
    if shape := question.output_format(dialect):
        kind = shape.pop("type")
        body["response_format"] = {"type": kind, kind: shape} if shape else {"type": kind}
    return body


def answer(body: Any) -> Answer:
    if not isinstance(dig(body, "choices"), list):
        raise Unreachable("not a chat completion")
    message, finish = dig(body, "choices", 0, "message"), dig(body, "choices", 0, "finish_reason")
    if finish == "error":
        raise Unreachable("failed while answering")
    if dig(message, "role") not in ("assistant", None):
        return Answer()
    calls = listed(dig(message, "tool_calls")) or listed(dig(message, "function_call"))
    return Answer(
        text=text_of(dig(message, "content")),
        calls=[_call(call) for call in calls],
        cut=finish in ("length", "model_length", "max_tokens", "abort", "insufficient_system_resource"),
        filtered=finish == "content_filter" or bool(dig(message, "refusal")) or refuses(dig(message, "content")),
    )


def _call(call: Any) -> RawCall:
    function, extra = dig(call, "function") or call, dig(call, "extra_content")
    return RawCall(dig(function, "name"), dig(function, "arguments"), {"extra_content": extra} if extra else None)


def _message(entry: Entry) -> dict[str, Any]:
    if isinstance(entry, Said):
        return {"role": entry.role, "content": entry.text}
    if isinstance(entry, Result):
        return {"role": "tool", "tool_call_id": entry.call_id, "content": to_json(entry.content)}
    if not entry.calls:
        return {"role": "assistant", "content": entry.text}
    calls = [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": to_json(call.arguments)}}
        | call.echo
        for call in entry.calls
    ]
    return {"role": "assistant", "content": entry.text or None, "tool_calls": calls}
