"""Pages of a list that is newest first. The token names the last record sent, so new arrivals shift nothing."""

from collections.abc import Callable
from urllib.parse import urlencode

from ..call import Call
from ..errors import invalid
from ..messages import Json
from ..store import RecordT


def newest_first(
    call: Call, records: list[RecordT], *, wanted: Callable[[RecordT], bool], size: int, token: str | None
) -> tuple[list[RecordT], list[Json]]:
    """One page of `records`, which are given oldest first, and its links."""
    if token is not None:
        tokens = [record.id.encode().hex() for record in records]
        if token not in tokens:
            raise invalid("next_page_token", "Take the token from the previous page's next link.")
        records = records[: tokens.index(token)]
    matches = [record for record in reversed(records) if wanted(record)]
    links = [page_link(call, "self")]
    if len(matches) > size:
        links.append(page_link(call, "next", next_page_token=matches[size - 1].id.encode().hex()))
    return matches[:size], links


def page_link(call: Call, rel: str, **changes: object) -> Json:
    query = urlencode({**call.request.query, **changes})
    return call.link(rel, f"{call.request.path}?{query}" if query else call.request.path)
