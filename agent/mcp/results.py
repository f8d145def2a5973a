"""Answers as a model needs them: the API's document, and what to do next. They are for a model, so not translated."""

import json

from mcp.types import CallToolResult, TextContent

from agent.api_client import ApiError, BadSetup, Document, NoAnswer

_WAITS = (
    "Nothing has been done yet: a person has to decide, and you cannot. Tell your user, with the reasons. "
    "Do not ask again. Follow it later with get_action or read_feed."
)
_RUNS = "It is under way, and not done yet. Call get_action in a few seconds. Do not ask again."
_NEXT_STEPS = {
    "checking": "It is being checked, and is not decided yet. Call get_action in a few seconds.",
    "awaiting_confirmation": _WAITS,
    "pending_approval": _WAITS,
    "awaiting_release": _WAITS,
    "queued": _RUNS,
    "executing": _RUNS,
    "submitted": "PayPal has it, and has not finished. Follow it with get_action or read_feed. Do not ask again.",
    "uncertain": "It may have been done, and Tillguard is finding out. Do not ask again: that could do it twice.",
    "succeeded": "It is done.",
    "denied": "It was denied, and nothing was done. Tell your user the reasons. Do not split or reword it to get past.",
    "rejected": "A person rejected it, and nothing was done. See rejection_reason. Do not ask for the same again.",
    "cancelled": "It was cancelled, and nothing was done.",
    "expired": "Nobody decided in time, and nothing was done. If it is still wanted, ask with a new request_key.",
    "failed": "It failed. See notice, and tell your user.",
    "reversed": "It was done, and then reversed at PayPal. See notice, and tell your user.",
}


def with_next_step(action: Document) -> Document:
    return {"next_step": _NEXT_STEPS[action["state"]], **action}


def success(document: Document) -> CallToolResult:
    return _result(document, is_error=False)


def failure(error: ApiError, *, is_a_write: bool) -> CallToolResult:
    return _result(error.as_json() | {"next_step": _after(error, is_a_write=is_a_write)}, is_error=True)


def _after(error: ApiError, *, is_a_write: bool) -> str:
    if isinstance(error, NoAnswer) and is_a_write:
        return (
            "The request may have arrived. Retrying with the same request_key and arguments is safe: "
            "it cannot make a second action. Do not use a new key."
        )
    if isinstance(error, NoAnswer):
        return "Retrying is safe. Wait a little first."
    if isinstance(error, BadSetup):
        return "Retrying will not help. Tell your user, who has to correct this server's settings."
    if "retry_after_seconds" in error.details:
        return "This call changed nothing. Wait, then send it again as it is."
    return "This call changed nothing. Correct it if the message says how, or else tell your user."


def _result(document: Document, *, is_error: bool) -> CallToolResult:
    text = TextContent(type="text", text=json.dumps(document, ensure_ascii=False))
    return CallToolResult(content=[text], structured_content=document, is_error=is_error)
