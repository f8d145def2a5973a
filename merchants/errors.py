"""The ways in which a service declines. Pages and the API turn each into an answer in one place."""

from typing import Any, ClassVar

from django_stubs_ext import StrOrPromise


class Refused(Exception):
    status: ClassVar[int]
    headers: ClassVar[dict[str, str]] = {}

    def __init__(self, code: str, message: StrOrPromise, **details: Any) -> None:
        super().__init__(code)
        self.code = code
        self.message = message
        self.details = details


class Invalid(Refused):
    status = 400


class NotAllowed(Refused):
    status = 403


class NotFound(Refused):
    status = 404


class Conflict(Refused):
    status = 409


class TooLarge(Invalid):
    status = 413


class Busy(Refused):
    status = 429
    headers = {"Retry-After": "5"}


def invalid_field(field: str, problem: str, *, code: str = "invalid_request") -> Invalid:
    return Invalid(code, f"{field}: {problem}", fields={field: problem})
