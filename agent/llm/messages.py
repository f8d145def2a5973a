"""What goes to a model and comes back, in a form that is the same for every endpoint and can be stored as JSON."""

from typing import Any, Literal

from pydantic import BaseModel


class ToolSpec(BaseModel):
    name: str
    description: str
    parameters: dict[str, Any]  # JSON Schema.


class ToolCall(BaseModel):
    id: str  # Ours, never the model's.
    name: str
    arguments: dict[str, Any]
    echo: dict[str, Any] = {}  # What the endpoint wants back unchanged, such as a thought signature.


class Said(BaseModel):
    role: Literal["system", "user"]
    text: str


class Reply(BaseModel):
    text: str = ""  # For people: without reasoning, and without any call that was recovered from it.
    calls: list[ToolCall] = []
    tokens: int = 0  # In and out. Estimated when the endpoint does not say.
    echo: list[dict[str, Any]] = []


class Result(BaseModel):
    call_id: str
    content: dict[str, Any]


Entry = Said | Reply | Result


class Dialect(BaseModel):
    """What an endpoint has been found to accept."""

    api: Literal["chat", "responses"] = "chat"
    calls: Literal["tools", "intent"] = "tools"  # "intent": one JSON object, for an endpoint with no tool calling.
    output_cap: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    takes_temperature: bool = True
    takes_system_role: bool = True
    takes_encrypted_reasoning: bool = True
    json_mode: Literal["json_schema", "json_object", "prompt"] = "json_schema"  # How a schema is imposed.
