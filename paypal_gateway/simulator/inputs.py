"""Checks a request's body or query against a model, and refuses with the field's name."""

import re
from datetime import UTC, datetime
from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, PlainValidator, StringConstraints, ValidationError

from .errors import Refusal
from .messages import Request

_RFC_3339 = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)", re.ASCII)
_ISSUES = {
    "missing": "MISSING_REQUIRED_PARAMETER",
    "string_too_short": "INVALID_STRING_LENGTH",
    "string_too_long": "INVALID_STRING_LENGTH",
}
_BILLING_ISSUES = {
    "string_too_short": "INVALID_STRING_MIN_LENGTH",
    "string_too_long": "INVALID_STRING_MAX_LENGTH",
    **dict.fromkeys(["greater_than_equal", "less_than_equal"], "INVALID_PARAMETER_VALUE"),
}
# Where an API has its own codes for the same mistakes.
_DIALECTS = {
    "catalogs": _BILLING_ISSUES,
    "billing": _BILLING_ISSUES,
    "invoicing": {
        "string_too_long": "INVALID_STRING_MAX_LENGTH",
        "too_long": "INVALID_ARRAY_MAX_ITEMS",
        "greater_than_equal": "INVALID_INTEGER_MIN_VALUE",
        "less_than_equal": "INVALID_INTEGER_MAX_VALUE",
    },
}


def _instant(text: object) -> datetime:
    if not (isinstance(text, str) and _RFC_3339.fullmatch(text) and "1970" <= text < "9000"):
        raise ValueError("Give a time with seconds and a zone, such as 2026-01-31T09:30:00Z.")
    return datetime.fromisoformat(text).astimezone(UTC)


Instant = Annotated[datetime, PlainValidator(_instant)]
ShortText = Annotated[str, StringConstraints(min_length=1, max_length=127)]
Email = Annotated[str, StringConstraints(max_length=254, pattern=r"^[^@\s]+@[^@\s]+$")]


class Input(BaseModel):
    """An unknown field is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class OpenInput(Input):
    """For a PayPal shape that has more fields than the simulator acts on."""

    model_config = ConfigDict(extra="ignore")


class Amount(Input):
    currency_code: Annotated[str, StringConstraints(min_length=3, max_length=3)]
    value: str


InputT = TypeVar("InputT", bound=BaseModel)


def read_body(request: Request, shape: type[InputT]) -> InputT:
    try:
        return shape.model_validate_json(request.body or b"{}", strict=True)
    except ValidationError as error:
        raise _refusal(request, error, prefix="/") from None


def read_query(request: Request, shape: type[InputT]) -> InputT:
    try:
        return shape.model_validate(request.query)
    except ValidationError as error:
        raise _refusal(request, error, prefix="") from None


def _refusal(request: Request, error: ValidationError, *, prefix: str) -> Refusal:
    first = error.errors()[0]
    issues = _ISSUES | _DIALECTS.get(request.path.split("/")[2], {})
    return Refusal(
        400,
        first["msg"].removeprefix("Value error, "),
        issue=issues.get(first["type"], "INVALID_PARAMETER_SYNTAX"),
        field=prefix + "/".join(map(str, first["loc"])) if first["loc"] else None,
    )
