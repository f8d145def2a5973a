"""The two ways in which PayPal pages a list: by number, and by token."""

import math
from collections.abc import Callable
from typing import Annotated, TypeVar
from urllib.parse import urlencode

from pydantic import Field

from ..call import Call
from ..errors import invalid
from ..inputs import Input
from ..messages import Json
from ..store import RecordT

T = TypeVar("T")


class PageQuery(Input):
    page: Annotated[int, Field(ge=1, le=1000)] = 1
    page_size: Annotated[int, Field(ge=1, le=20)] = 10
    total_required: bool = False


def numbered(call: Call, entries: list[T], query: PageQuery) -> tuple[list[T], Json]:
    """One page of `entries`, and the answer's fields that describe it."""
    pages = math.ceil(len(entries) / query.page_size)
    paging: Json = {"links": [page_link(call, "self")]}
    if query.page < pages:
        paging["links"].append(page_link(call, "next", page=query.page + 1))
    if query.total_required:
        paging |= {"total_items": len(entries), "total_pages": pages}
    return entries[(query.page - 1) * query.page_size : query.page * query.page_size], paging


def newest_first(
    call: Call, records: list[RecordT], *, wanted: Callable[[RecordT], bool], size: int, token: str | None
) -> tuple[list[RecordT], list[Json]]:
    """One page of `records`, which are given oldest first, and its links.

    The token names the last record sent, so new arrivals shift nothing.
    """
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
