"""Strict input: every field is known, has its exact type, and is named when it is wrong."""

from typing import Any, Self

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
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


_EXPLANATIONS = {
    "missing": gettext_lazy("This is required."),
    "extra_forbidden": gettext_lazy("There is no such field."),
    "string_type": gettext_lazy('This must be a string. Put amounts in quotes too, as in "12.50".'),
    "string_too_long": gettext_lazy("This is too long. The limit is {count} characters."),
    "string_too_short": gettext_lazy("This is too short. The least number of characters is {min_length}."),
    "string_pattern_mismatch": gettext_lazy("This is malformed. It must match {pattern}."),
    "too_long": gettext_lazy("This list is too long. The most it may hold is {max_length}."),
    "too_short": gettext_lazy("This list is too short. The least it may hold is {min_length}."),
    "int_type": gettext_lazy("This must be a whole number."),
    "bool_type": gettext_lazy("This must be true or false."),
    "greater_than": gettext_lazy("This must be more than {gt}."),
    "greater_than_equal": gettext_lazy("This must be at least {ge}."),
    "less_than": gettext_lazy("This must be less than {lt}."),
    "less_than_equal": gettext_lazy("This must be at most {le}."),
    **dict.fromkeys(("list_type", "tuple_type"), gettext_lazy("This must be a list.")),
    **dict.fromkeys(("model_type", "dict_type"), gettext_lazy("This must be a JSON object.")),
    **dict.fromkeys(("literal_error", "enum"), gettext_lazy("This must be one of: {expected}.")),
}


def _explain(problem: ErrorDetails) -> str:
    """In our own words, since pydantic has only English."""
    kind, context = problem["type"], problem.get("ctx", {})
    if kind == "value_error":
        return str(context["error"])
    if isinstance(problem["input"], str) and kind in {"too_long", "too_short"}:
        kind = f"string_{kind}"
    if kind not in _EXPLANATIONS:
        return _("This value is not valid ({detail}).").format(detail=kind)
    choices = str(context.get("expected", "")).replace("' or '", "', '")
    return _EXPLANATIONS[kind].format(**context | {"count": context.get("max_length"), "expected": choices})
