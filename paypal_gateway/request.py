"""A write, in a form that can be stored as JSON and sent again unchanged."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, TypedDict

from paypal_gateway.errors import WrongFile


class Attachment(TypedDict):
    name: str
    content_type: str
    sha256: str  # In hex. The bytes are kept elsewhere.


@dataclass(frozen=True, kw_only=True)
class Request:
    path: str
    body: Any
    request_id: str = ""
    method: str = "POST"
    key_hours: int = 0  # How long PayPal surely knows a repeat, by `request_id` or by a key in the body.
    # Where to read the object when the answer does not hold it. `{id}` is taken from the answer's link.
    shown_at: str = ""
    is_multipart: bool = False
    files: list[Attachment] = field(default_factory=list)

    @property
    def has_key(self) -> bool:
        """Without one, sending it again may have its effect twice."""
        return self.key_hours > 0

    @property
    def replay_window(self) -> timedelta:
        return timedelta(hours=self.key_hours)

    def encoded(self, contents: Mapping[str, bytes]) -> dict[str, Any]:
        """Its headers and body, as httpx takes them. A body of bytes goes as it is."""
        headers = {"Prefer": "return=representation"}
        if self.request_id:
            headers["PayPal-Request-Id"] = self.request_id
        if not self.is_multipart:
            kind = "content" if isinstance(self.body, bytes) else "json"
            return {"headers": headers | {"Content-Type": "application/json"}, kind: self.body}
        parts: dict[str, tuple[str | None, bytes, str]] = {
            "input": (None, json.dumps(self.body).encode(), "application/json")
        }
        for number, file in enumerate(self.files, start=1):
            content = contents.get(file["sha256"])
            if content is None or hashlib.sha256(content).hexdigest() != file["sha256"]:
                raise WrongFile
            parts[f"file{number}"] = (file["name"], content, file["content_type"])
        return {"headers": headers, "files": parts}
