"""What PayPal's lists have in common."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar, TypeVar
from urllib.parse import parse_qsl

from merchants.wording import Message
from paypal_gateway import wire
from paypal_gateway.client import PayPal
from paypal_gateway.errors import PayPalError, Unreadable
from paypal_gateway.models import Cursor

logger = logging.getLogger(__name__)

Query = dict[str, str]
R = TypeVar("R", bound=wire.Resource)


@dataclass(frozen=True, kw_only=True)
class Step:
    next_query: Query = field(default_factory=dict)  # Empty ends the pass.
    read_to: datetime | None = None


class FeedReader(ABC):
    repeats: ClassVar[bool] = True
    polls_apart: ClassVar[int] = 1

    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.connection = cursor.connection
        self.paypal = PayPal(cursor.connection)

    @abstractmethod
    def first_query(self) -> Query: ...

    @abstractmethod
    def read_page(self, query: Query) -> Step:
        """Take one page into the mirror. A page may be read twice."""

    def explain(self, error: PayPalError) -> Message:
        return error.hint

    def step_after(self, page: wire.Linked) -> Step:
        """Only the query of the `next` link is used, since links name other hosts."""
        query = dict(parse_qsl(page.link("next").partition("?")[2]))
        return Step(next_query=query) if query else Step(read_to=self.cursor.pass_began_at)

    def readable(self, shape: type[R], rows: Iterable[Any]) -> Iterator[R]:
        return readable(shape, rows, self.cursor.shop_id)


def readable(shape: type[R], rows: Iterable[Any], shop_id: str) -> Iterator[R]:
    """One row that we cannot read must not hide the others."""
    for row in rows:
        try:
            yield shape.read(row)
        except Unreadable:
            logger.warning("Skipped an unreadable row (%s) for %s.", shape.__name__, shop_id)
