"""Refusals, and the forms in which they are told: PayPal's for its API, a plain one for the controls."""

import secrets

from .messages import Json, Response, json_response, present

_NAMES = {
    401: "AUTHENTICATION_FAILURE",
    403: "NOT_AUTHORIZED",
    404: "RESOURCE_NOT_FOUND",
    405: "METHOD_NOT_SUPPORTED",
    409: "RESOURCE_CONFLICT",
    415: "UNSUPPORTED_MEDIA_TYPE",
    422: "UNPROCESSABLE_ENTITY",
    429: "RATE_LIMIT_REACHED",
    503: "SERVICE_UNAVAILABLE",
}
_PAYOUT_STATUSES = {
    "INSUFFICIENT_FUNDS": 422,
    **dict.fromkeys(
        ["PAYOUT_NOT_AVAILABLE", "SENDER_RESTRICTED", "SENDER_EMAIL_UNCONFIRMED", "AUTHORIZATION_ERROR"], 403
    ),
}


class Refusal(Exception):
    """The request is turned down, and its transaction rolled back.

    Most of PayPal's APIs put the code in `details[].issue`; those that put it in `name` pass that instead.
    """

    def __init__(
        self,
        status: int,
        message: str,
        *,
        issue: str | None = None,
        field: str | None = None,
        name: str | None = None,
        detail: Json | None = None,
    ) -> None:
        super().__init__(message)
        self.status = status
        self.message = message
        self.issue = issue
        self.field = field
        self.detail = present(issue=issue, description=message, field=field) if issue else detail
        self.name = name or _NAMES.get(status, "INVALID_REQUEST" if status < 500 else "INTERNAL_SERVER_ERROR")

    def for_paypal(self) -> Response:
        debug_id = secrets.token_hex(7)[:13]
        body: Json = {"name": self.name, "message": self.message, "debug_id": debug_id}
        if self.detail:
            body["details"] = [self.detail]
        return json_response(body, self.status, {"Paypal-Debug-Id": debug_id})

    def for_control(self) -> Response:
        message = f"{self.field.lstrip('/')}: {self.message}" if self.field else self.message
        status = 400 if self.status == 422 else self.status
        return json_response({"error": {"code": self.issue or self.name, "message": message}}, status)


class OAuthRefusal(Refusal):
    """Has OAuth's body, which has no `name`. Names the account, where the credential shows it, for the request log."""

    def __init__(self, status: int, error: str, message: str, *, account: str | None = None) -> None:
        super().__init__(status, message, name=error)
        self.account = account

    def for_paypal(self) -> Response:
        return json_response({"error": self.name, "error_description": self.message}, self.status)


def invalid(field: str, message: str) -> Refusal:
    return Refusal(400, message, issue="INVALID_PARAMETER_VALUE", field=field)


def unprocessable(issue: str, message: str, field: str | None = None) -> Refusal:
    return Refusal(422, message, issue=issue, field=field)


def payout_refusal(name: str, message: str, *, field: str | None = None) -> Refusal:
    """Payouts has its code in `name`, and a sentence where the others have theirs."""
    detail = {"field": field, "location": "body", "issue": message} if field else None
    return Refusal(_PAYOUT_STATUSES.get(name, 400), message, name=name, detail=detail)


def forbidden() -> Refusal:
    return Refusal(403, "This app may not make this call.", issue="PERMISSION_DENIED")


def not_found(kind: str, identifier: str) -> Refusal:
    return Refusal(404, f"There is no {kind.lower()} {identifier!r}.", issue="INVALID_RESOURCE_ID")


def in_progress() -> Refusal:
    return Refusal(409, "A request with this id is still running.", issue="PREVIOUS_REQUEST_IN_PROGRESS")
