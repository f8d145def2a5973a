from agent.llm.endpoint import Endpoint
from agent.llm.messages import Dialect, Said, ToolSpec

TEXT = {"type": "string"}
ITEM = {"type": "object", "properties": {"amount": TEXT, "quantity": {"type": "integer"}}}
REFUND = ToolSpec(
    name="create_refund",
    description="Refund a capture.",
    parameters={
        "type": "object",
        "properties": {
            "capture_id": TEXT,
            "amount": {"anyOf": [TEXT, {"type": "null"}]},
            "note": TEXT,
            "notify": {"type": "boolean"},
            "items": {"anyOf": [{"type": "array", "items": ITEM}, {"type": "null"}]},
        },
        "required": ["capture_id"],
    },
)
DISPUTES = ToolSpec(name="list_disputes", description="List disputes.", parameters={"type": "object", "properties": {}})
TOOLS = [REFUND, DISPUTES]
ASKED = [Said(role="system", text="You help a shop."), Said(role="user", text="Refund 5 on C1")]
SUMMARY = {
    "type": "object",
    "properties": {"summary": TEXT, "urgent": {"type": "boolean"}},
    "required": ["summary", "urgent"],
    "additionalProperties": False,
}


def endpoint(model, **changes):
    settings = {"base_url": model.url, "model": "small", "api_key": "", "timeout": 30, "max_output_tokens": 500}
    return Endpoint(**{**settings, "dialect": Dialect(), **changes})


def plan(client, entries=ASKED):
    return client.plan(entries, TOOLS, known=TOOLS)


def made(reply):
    return [(call.name, call.arguments) for call in reply.calls]


def completion(finish="stop", usage=None, **message):
    return {"choices": [{"finish_reason": finish, "message": {"role": "assistant", **message}}], "usage": usage}


def error(message, **fields):
    return {"error": {"message": message, **fields}}
