"""Reads an endpoint's error: either it names a dialect to try, or it is one of our typed errors."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any

from agent.llm.errors import Declined, Filtered, Garbled, Misconfigured, ModelError, Unreachable
from agent.llm.literals import count, dig
from agent.llm.messages import Dialect

LONGEST_WAIT = timedelta(days=1)
UNSUPPORTED = (
    r"unsupported|not (?:currently |yet )?(?:support|allowed|permitted|enabled|available|implemented)|n't support"
    r"|unrecognized|unknown (?:param|field|name|arg|variant)|unexpected|unavailable|extra_forbidden|deprecated"
    r"|requires --|no endpoints found"
)
WANTS_RESPONSES = (
    r"v1/responses|responses (?:api|endpoint)|not a chat model|tools with reasoning_effort|chatcompletion op"
)
FILTER = r"content[_ ](?:filter|policy|management policy)|responsibleaipolicy|invalid_prompt|flagged|prohibited_content"
BAD_OUTPUT = r"tool_use_failed|json_validate_failed|(?:failed to parse|error parsing) (?:tool call|input at)"
BAD_ACCOUNT = r"insufficient_quota|billing_(?:hard_limit|not_active)|credit balance"
BAD_SETTING = r"model_not_found|invalid[_ ]model|not a valid model|unknown[_ ]model|api[_ ]key"


class Refusal:
    def __init__(self, status: int, headers: Mapping[str, str], body: Any) -> None:
        body = dig(body, 0) or body
        error = dig(body, "error") or dig(body, "detail", 0) or body
        # Gateways report an upstream failure inside a 200.
        inner = count(dig(error, "code"))
        self._status = inner if status < 300 and 400 <= inner < 600 else status
        self._headers = headers
        # Only the fields that describe the fault, and only their start: the rest may repeat the prompt.
        fields = [dig(error, key) for key in ("code", "type", "param", "message", "msg", "detail")]
        fields += [error, dig(error, "innererror", "code"), dig(error, "loc", 1)]
        self._words = " ".join(field[:400] for field in fields if isinstance(field, str)).lower()

    def better_dialect(self, dialect: Dialect, sent: dict[str, Any]) -> Dialect | None:
        if self._status not in (400, 404, 405, 422, 500, 501) or self._says(FILTER) or self._says(BAD_OUTPUT):
            return None
        change = self._change(dialect, sent)
        return dialect.model_copy(update=change) if change else None

    def error(self) -> ModelError:
        status = self._status
        cause = f"HTTP {status}"
        if status in (200, 400, 403, 422) and self._says(FILTER):
            return Filtered(cause)
        if self._says(BAD_OUTPUT):
            return Garbled(f"{cause}: the server could not read its model's output")
        if self._says(BAD_ACCOUNT):
            return Misconfigured(f"{cause}: no quota left")
        if status != 429 and self._says(r"context[_ ](?:length|size|window)"):
            return Declined(f"{cause}: the request is too long")
        if status < 300 or status in (408, 409, 425, 429) or status >= 500:
            return Unreachable(cause, retry_after=_retry_after(self._headers))
        if status < 400 or status in (401, 402, 403, 404, 405, 407, 410) or self._says(BAD_SETTING):
            return Misconfigured(cause)
        return Declined(cause)

    def _says(self, pattern: str) -> bool:
        return re.search(pattern, self._words) is not None

    def _change(self, dialect: Dialect, sent: dict[str, Any]) -> dict[str, Any]:
        if dialect.api == "chat" and self._says(WANTS_RESPONSES):
            return {"api": "responses"}
        if sent.keys() & {"response_format", "text"} and self._says(
            r"response.format|text\.format|json.(?:schema|obj|mode)"
        ):
            return {"json_mode": "json_object" if dialect.json_mode == "json_schema" else "prompt"}
        if "temperature" in sent and self._says("temperature"):
            return {"takes_temperature": False}
        if self._says(UNSUPPORTED):
            if dialect.output_cap in sent and self._says(dialect.output_cap):
                return {"output_cap": "max_tokens" if "max_tokens" not in sent else "max_completion_tokens"}
            if "include" in sent and self._says(r"\binclude\b|encrypted.content"):
                return {"takes_encrypted_reasoning": False}
            if dialect.takes_system_role and self._says(r"\bsystem\b|developer instruction"):
                return {"takes_system_role": False}
            # A complaint about one tool's schema is not a lack of tool calling.
            about_tools = self._says(r"\btools?\b|tool.(?:choice|call|use)|function.call")
            if "tools" in sent and about_tools and not self._says(r"tools[\[.]\d|schema"):
                return {"calls": "intent"}
        if dialect.api == "responses" and self._status in (404, 405, 501) and not self._says(BAD_SETTING):
            return {"api": "chat"}
        return {}


def _retry_after(headers: Mapping[str, str]) -> timedelta:
    for name, unit in (("retry-after-ms", timedelta(milliseconds=1)), ("retry-after", timedelta(seconds=1))):
        if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", given := headers.get(name, "").strip()):
            return unit * min(float(given), LONGEST_WAIT / unit)
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(headers.get("retry-after", ""))
        wait = moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)
        return min(max(wait, timedelta(0)), LONGEST_WAIT)
    return timedelta(0)
