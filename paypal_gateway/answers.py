"""Turning PayPal's answer into JSON, or into the error that says what may be concluded from it."""

import re
from datetime import timedelta
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
from django.utils import timezone

from paypal_gateway import errors

Json = dict[str, Any]

_LONGEST_RETRY_AFTER = timedelta(minutes=15)
_REJECTIONS = {401: errors.BadCredentials, 403: errors.Forbidden, 404: errors.Unknown}
_DUPLICATE_BATCH = "DUPLICATE_SENDER_BATCH_ID"  # Our word: PayPal's is a sentence, and it has changed before.
_BY_ISSUE = {
    "DUPLICATE_INVOICE_ID": errors.AlreadyDone,
    "DUPLICATE_INVOICE_NUMBER": errors.AlreadyDone,
    "DUPLICATE_RESOURCE_IDENTIFIER": errors.AlreadyDone,
    _DUPLICATE_BATCH: errors.AlreadyDone,
    "INVOICE_CANCELED_ALREADY": errors.AlreadyDone,
    "ITEM_ALREADY_CANCELLED": errors.AlreadyDone,
    "ORDER_ALREADY_CAPTURED": errors.AlreadyDone,
    "INTERNAL_SERVER_ERROR": errors.Unanswered,
    "ORDER_COMPLETION_IN_PROGRESS": errors.Unanswered,
    "PREVIOUS_REQUEST_IN_PROGRESS": errors.Unanswered,
}
_CODE = re.compile(r"\w{1,80}", re.ASCII)
_ID_IN_LINK = re.compile(r"[^?]*/([A-Za-z0-9_-]{1,64})(?:\?.*)?")


def read_answer(response: httpx.Response) -> Json:
    status = response.status_code
    body: Any
    try:
        body = response.json() if response.content or status in {200, 201} else {}
    except (ValueError, RecursionError):
        body = None
    is_refusal = response.is_client_error and status not in {408, 409} and isinstance(body, dict)
    if response.is_success:
        match body:
            case {"errors": [dict() as refusal, *_]} if not body.get("tracker_identifiers"):
                # Trackers are refused inside a 200.
                body, is_refusal = refusal, True
            case dict():
                return body
            case _ if status == 202:
                return {}

    error: type[errors.PayPalError]
    if status == 429:
        error = errors.TurnedAway
    elif is_refusal and body.get("name") == "RESOURCE_NOT_FOUND":
        error = errors.Unknown
    elif is_refusal:
        error = _BY_ISSUE.get(_issue(body)) or _REJECTIONS.get(status, errors.Rejected)
    else:
        # Including a 4xx in HTML, which is some gateway's word and not PayPal's.
        error = errors.Unanswered
    details = body if isinstance(body, dict) else {}
    raise error(
        status=status,
        issue=_issue(details),
        debug_id=_code(details.get("debug_id") or response.headers.get("Paypal-Debug-Id")),
        retry_after=_retry_after(response.headers.get("Retry-After", "")),
        linked_id=linked_id(details),
    )


def linked_id(body: Json) -> str:
    """Of the object that a link-only answer, or the refusal of a duplicate, points to. Links name other hosts."""
    match body:
        case (
            {"href": str(url)}
            | {"details": [{"link": [{"href": str(url)}, *_]}, *_]}
            | {"details": [{"links": [{"href": str(url)}, *_]}, *_]}
        ) if found := _ID_IN_LINK.fullmatch(url):
            return found[1]
    return ""


def _issue(body: Json) -> str:
    """The APIs disagree on where the code goes, and some put a sentence in `issue`."""
    match body:
        case {"details": [{"field": str(field)}, *_]} if field.upper() == "SENDER_BATCH_ID":
            return _DUPLICATE_BATCH
        case {"details": [{"issue": issue}, *_]} if _code(issue):
            return _code(issue)
    return _code(body.get("name") or body.get("error"))


def _code(value: object) -> str:
    return value if isinstance(value, str) and _CODE.fullmatch(value) else ""


def _retry_after(header: str) -> timedelta:
    try:
        wait = timedelta(seconds=int(header)) if header.isdigit() else parsedate_to_datetime(header) - timezone.now()
    except (TypeError, ValueError, OverflowError):
        return timedelta(0)
    return max(timedelta(0), min(wait, _LONGEST_RETRY_AFTER))
