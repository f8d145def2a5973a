"""The ways in which a model gives nothing usable. None holds the endpoint's own words, which may repeat a prompt."""

from datetime import timedelta


class ModelError(Exception):
    def __init__(self, cause: str, *, tokens: int = 0, retry_after: timedelta = timedelta(0)) -> None:
        super().__init__(cause)
        self.cause = cause  # For the host's log, such as "HTTP 503".
        self.tokens = tokens
        self.retry_after = retry_after


class NoAnswer(ModelError):
    """The only kind that says anything about the endpoint's health."""


class Unreachable(NoAnswer):
    """A fault that may pass: no connection, 408, 429, a 5xx, or a 200 that is not from this API."""


class TimedOut(NoAnswer):
    pass


class Misconfigured(NoAnswer):
    """A bad key, address or model name, or an empty quota. Asking again will not help."""


class Declined(ModelError):
    """The endpoint refused this one request, such as for its length."""


class Filtered(ModelError):
    """A content filter stopped the request or the reply."""


class Garbled(ModelError):
    """The reply was cut off, empty, or holds a call that cannot be read. It is never completed or repaired."""


class Silent(Garbled):
    """The model finished without a word or a call, as small ones do when a result leaves nothing to add."""
