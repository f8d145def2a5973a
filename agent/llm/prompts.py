"""Says in plain messages what an endpoint has no feature for: tools, a schema, or a system role."""

from collections.abc import Sequence
from typing import Any

from agent.llm.literals import to_json
from agent.llm.messages import Entry, Reply, Result, Said, ToolSpec
from agent.llm.wire import Question

NO_TOOL = "none"
INTENT = (
    'Answer with one JSON object and nothing else. To use a tool: {"tool":"its name","arguments":{...},"text":""}. '
    'Its result comes in the next message. To speak to the person: {"tool":"none","arguments":{},"text":"your words"}. '
    "The tools:"
)


def for_intent(entries: Sequence[Entry], tools: Sequence[ToolSpec]) -> Question:
    guide = "\n".join([INTENT, *(to_json(tool.model_dump()) for tool in tools)])
    nothing = {"type": "object", "properties": {}, "additionalProperties": False}
    schema = {
        "type": "object",
        "properties": {
            "tool": {"type": "string", "enum": [*(tool.name for tool in tools), NO_TOOL]},
            "arguments": {"anyOf": [*(tool.parameters for tool in tools), nothing]},
            "text": {"type": "string"},
        },
        "required": ["tool", "arguments", "text"],
        "additionalProperties": False,
    }
    names = {call.id: call.name for entry in entries if isinstance(entry, Reply) for call in entry.calls}
    system = [entry for entry in entries if isinstance(entry, Said) and entry.role == "system"]
    talk = [_plain(entry, names) for entry in entries if entry not in system]
    while talk and isinstance(talk[0], Reply):  # Strict chat templates want the user to speak first.
        del talk[0]
    return Question(_alternating([*system, Said(role="system", text=guide), *talk]), schema=schema)


def for_writing(instructions: str, text: str, schema: dict[str, Any] | None) -> Question:
    if schema is not None:  # Also in words, because some servers take a schema and ignore it.
        instructions += f"\n\nAnswer with one JSON object that fits this schema, and nothing else: {to_json(schema)}"
    return Question([Said(role="system", text=instructions), Said(role="user", text=text)], schema=schema)


def without_system_role(entries: Sequence[Entry]) -> list[Entry]:
    return _alternating([Said(role="user", text=entry.text) if isinstance(entry, Said) else entry for entry in entries])


def _plain(entry: Entry, names: dict[str, str]) -> Said | Reply:
    if isinstance(entry, Said):
        return entry
    if isinstance(entry, Result):
        return Said(role="user", text=f"Result of {names.get(entry.call_id, 'the tool')}: {to_json(entry.content)}")
    steps = [(call.name, call.arguments) for call in entry.calls] or [(NO_TOOL, {})]
    lines = [to_json({"tool": name, "arguments": arguments, "text": entry.text}) for name, arguments in steps]
    return Reply(text="\n".join(lines))


def _alternating(entries: Sequence[Entry]) -> list[Entry]:
    joined: list[Entry] = []
    for entry in entries:
        match [*joined[-1:], entry]:
            case [Said() as last, Said() as this] if last.role == this.role:
                joined[-1] = Said(role=this.role, text=f"{last.text}\n\n{this.text}")
            case [Reply(calls=[]) as last, Reply() as this]:
                joined[-1] = this.model_copy(update={"text": f"{last.text}\n{this.text}"})
            case _:
                joined.append(entry)
    return joined
