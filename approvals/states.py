"""The life of an action: its states and every legal move between them."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class State(models.TextChoices):
    CHECKING = "checking", _("Checking")
    AWAITING_CONFIRMATION = "awaiting_confirmation", _("Waiting for confirmation")
    PENDING_APPROVAL = "pending_approval", _("Waiting for approval")
    AWAITING_RELEASE = "awaiting_release", _("Waiting for release")
    QUEUED = "queued", _("Queued")
    EXECUTING = "executing", _("Sending")
    UNCERTAIN = "uncertain", _("Outcome not known yet")
    SUBMITTED = "submitted", _("Pending at PayPal")
    SUCCEEDED = "succeeded", _("Done")
    FAILED = "failed", _("Failed")
    REVERSED = "reversed", _("Reversed")
    DENIED = "denied", _("Denied")
    REJECTED = "rejected", _("Rejected")
    CANCELLED = "cancelled", _("Cancelled")
    EXPIRED = "expired", _("Expired")


_ENDED_EARLY = {State.DENIED, State.CANCELLED, State.EXPIRED}
_OUTCOMES = {State.SUBMITTED, State.SUCCEEDED, State.FAILED}
_RESERVED = {State.AWAITING_RELEASE, State.QUEUED}

MOVES: dict[str, set[State]] = {
    State.CHECKING: {State.AWAITING_CONFIRMATION, State.PENDING_APPROVAL, *_RESERVED, *_ENDED_EARLY},
    State.AWAITING_CONFIRMATION: {State.PENDING_APPROVAL, *_RESERVED, *_ENDED_EARLY},
    State.PENDING_APPROVAL: {*_RESERVED, State.REJECTED, *_ENDED_EARLY},
    State.AWAITING_RELEASE: {State.QUEUED, State.PENDING_APPROVAL, *_ENDED_EARLY},
    State.QUEUED: {State.EXECUTING, State.AWAITING_RELEASE, State.PENDING_APPROVAL, *_ENDED_EARLY},
    State.EXECUTING: {State.UNCERTAIN, *_OUTCOMES},
    State.UNCERTAIN: {State.EXECUTING, *_OUTCOMES},
    State.SUBMITTED: {State.SUCCEEDED, State.FAILED},
    State.SUCCEEDED: {State.REVERSED},
}
# Only while PayPal has certainly done nothing.
MOVES_WHILE_UNSENT: dict[str, set[State]] = {State.EXECUTING: {State.QUEUED, State.CHECKING, State.DENIED}}
# PayPal's own record outranks a person's word.
MOVES_AFTER_SETTLING_BY_HAND: dict[str, set[State]] = {
    State.SUCCEEDED: {State.SUBMITTED, State.FAILED},
    State.FAILED: {State.SUBMITTED, State.SUCCEEDED},
}

WAITING = frozenset({State.AWAITING_CONFIRMATION, State.PENDING_APPROVAL, State.AWAITING_RELEASE})
EXPIRING = WAITING | {State.CHECKING}
CANCELLABLE = EXPIRING | {State.QUEUED}
IN_FLIGHT = frozenset({State.UNCERTAIN, State.SUBMITTED})
SENT = IN_FLIGHT | {State.SUCCEEDED, State.FAILED, State.REVERSED}
WORKING = IN_FLIGHT | {State.QUEUED, State.EXECUTING}
OPEN = EXPIRING | WORKING
