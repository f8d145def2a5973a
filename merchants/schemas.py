"""Strict input: every field is known, has its exact type, and is named when it is wrong."""

from typing import Any, Self

from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, ValidationError, field_validator
from pydantic_core import ErrorDetails

from merchants.errors import Invalid
from merchants.text import is_storable, storable

_MOST_PROBLEMS = 10


class FieldProblem(ValueError):
    """Lets a check of several fields blame one of them."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    @classmethod
    def read(cls, value: object, *, code: str = "invalid_request") -> Self:
        try:
            return cls.model_validate(value)
        except ValidationError as error:
            fields = {_field(problem): _explain(problem) for problem in error.errors()[:_MOST_PROBLEMS]}
            summary = " ".join(f"{field}: {message}" if field else message for field, message in fields.items())
            raise Invalid(code, summary, fields=fields) from None

    @field_validator("*", mode="before")
    @classmethod
    def _is_storable(cls, value: Any) -> Any:
        if isinstance(value, str) and not is_storable(value):
            raise ValueError(_("This holds a character that is not text."))
        return value


def _field(problem: ErrorDetails) -> str:
    cause = problem.get("ctx", {}).get("error")
    path = [*problem["loc"], *([cause.field] if isinstance(cause, FieldProblem) else [])]
    return storable(".".join(map(str, path)))[:80]


def _explain(problem: ErrorDetails) -> str:
    context = problem.get("ctx", {})
    match problem["type"]:
        case "value_error":
            return str(context["error"])
        case "missing":
            return _("This is required.")
        case "extra_forbidden":
            return _("There is no such field.")
        case "string_type":
            return _('This must be a string. Put amounts in quotes too, as in "12.50".')
        case "string_too_long" | "too_long" if isinstance(problem["input"], str):
            return _("This is too long. The limit is {count} characters.").format(count=context["max_length"])
        case "string_pattern_mismatch":
            return _("This is malformed. It must match {pattern}.").format(pattern=context["pattern"])
        case "model_type" | "dict_type":
            return _("This must be a JSON object.")
    return _("This value is not valid ({detail}).").format(detail=problem["msg"])
