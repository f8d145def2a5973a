"""PayPal's errors, sorted by what the caller may conclude from them."""

from datetime import timedelta
from typing import ClassVar

from merchants.jobs.scheduling import TryLater
from merchants.wording import Message, Phrase
from paypal_gateway import phrases
from paypal_gateway.refusals import BY_ISSUE


class PayPalError(Exception):
    default_hint: ClassVar[Phrase]

    def __init__(
        self,
        *,
        status: int | None = None,
        issue: str = "",
        debug_id: str = "",
        retry_after: timedelta = timedelta(0),
        linked_id: str = "",
    ) -> None:
        self.args = (f"status {status}, issue {issue or 'none'}, debug id {debug_id or 'none'}",)
        self.status = status
        self.issue = issue
        self.debug_id = debug_id
        self.retry_after = retry_after
        self.linked_id = linked_id

    @property
    def hint(self) -> Message:
        """What happened and how to fix it."""
        return BY_ISSUE.get(self.issue, self.default_hint)(issue=self.issue or str(self.status))


class Unanswered(PayPalError, TryLater):
    """PayPal may or may not have acted."""

    default_hint = phrases.UNANSWERED


class Unreadable(Unanswered):
    """A whole answer that we cannot use, such as one in a currency that we do not know."""


class TurnedAway(PayPalError, TryLater):
    """PayPal did nothing, and may accept the same request later."""

    default_hint = phrases.THROTTLED


class NotSignedIn(TurnedAway):
    """There was no good access token, for a reason that should pass."""

    default_hint = phrases.UNANSWERED


class Rejected(PayPalError):
    """This request did nothing, and repeating it will not help."""

    default_hint = phrases.REJECTED


class AlreadyDone(Rejected):
    """An earlier request, ours or not, has had this effect. Read PayPal to find out."""


class WrongFile(Rejected):
    """A file is missing, or is not the one that the request names. Nothing was sent."""

    default_hint = phrases.WRONG_FILE


class BadCredentials(Rejected):
    default_hint = phrases.BAD_CREDENTIALS


class SecretUnreadable(BadCredentials):
    default_hint = phrases.SECRET_UNREADABLE


class LiveRefused(BadCredentials):
    default_hint = phrases.LIVE_REFUSED


class Forbidden(Rejected):
    default_hint = phrases.FORBIDDEN


class Unknown(Rejected):
    default_hint = phrases.UNKNOWN
