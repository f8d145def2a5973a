"""Transaction Search, and balances."""

import math
import re
from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import Field

from ..call import Call
from ..clock import as_reported, in_seconds
from ..errors import Refusal, invalid
from ..inputs import Input, Instant, read_query
from ..messages import Json, Response, json_response
from ..money import Money
from ..routing import Routes
from . import funds, statement
from .paging import page_link

routes = Routes()

MAX_ROWS = 10_000
_LONGEST_RANGE = timedelta(days=31)
_HISTORY = timedelta(days=3 * 365 + 1)
_SECTIONS = {
    "transaction_info",
    "payer_info",
    "shipping_info",
    "auction_info",
    "cart_info",
    "incentive_info",
    "store_info",
}


class SearchQuery(Input):
    start_date: Instant
    end_date: Instant
    transaction_id: Annotated[str, Field(min_length=17, max_length=19)] | None = None
    transaction_type: str | None = None
    transaction_status: Literal["S", "P", "D", "V"] | None = None
    transaction_currency: str | None = None
    transaction_amount: Annotated[str, Field(pattern=r"^\[-?[0-9]{1,18} TO -?[0-9]{1,18}\]$")] | None = None
    balance_affecting_records_only: Literal["Y", "N"] = "Y"
    fields: str = "transaction_info"
    page_size: Annotated[int, Field(ge=1, le=500)] = 100
    page: Annotated[int, Field(ge=1, lt=2**31)] = 1

    @property
    def sections(self) -> set[str]:
        return _SECTIONS if self.fields == "all" else {"transaction_info", *self.fields.split(",")}

    def matches(self, row: statement.Row) -> bool:
        bounds = [int(bound) for bound in re.findall(r"-?[0-9]+", self.transaction_amount or "")]
        return (
            self.transaction_id in (None, row.source.id)
            and self.transaction_type in (None, row.code)
            and self.transaction_status in (None, row.status)
            and self.transaction_currency in (None, row.amount.currency)
            and (not bounds or bounds[0] <= row.amount.minor <= bounds[1])
            and (self.balance_affecting_records_only == "N" or row.status != "D")
        )


class BalanceQuery(Input):
    as_of_time: Instant | None = None
    currency_code: Annotated[str, Field(min_length=3, max_length=3)] | None = None


@routes.api("GET /v1/reporting/transactions", "search", feature="transaction_search")
def search(call: Call) -> Response:
    query = _read_search(call)
    refreshed = _last_refresh(call)
    if query.start_date > refreshed:
        raise Refusal(404, "Data for the given start date is not available.", name="INVALID_REQUEST")
    end = min(query.end_date, refreshed)
    rows = [row for row in statement.rows(call, query.start_date, end) if query.matches(row)]
    if len(rows) > MAX_ROWS:
        raise Refusal(400, f"Over {MAX_ROWS} rows match. Search a shorter range.", name="RESULTSET_TOO_LARGE")

    pages = math.ceil(len(rows) / query.page_size)
    first = (query.page - 1) * query.page_size
    details = [statement.render(call, row) for row in rows[first : first + query.page_size]]
    links = [page_link(call, "self")]
    if query.page < pages:
        links.append(page_link(call, "next", page=query.page + 1))
    return json_response(
        {
            "transaction_details": [{name: row[name] for name in row if name in query.sections} for row in details],
            "account_number": call.account.merchant_id,
            "start_date": as_reported(query.start_date),
            "end_date": as_reported(end),
            "last_refreshed_datetime": as_reported(refreshed),
            "page": query.page,
            "total_items": len(rows),
            "total_pages": pages,
            "links": links,
        }
    )


@routes.api("GET /v1/reporting/balances", "balances", feature="transaction_search")
def balances(call: Call) -> Response:
    query = read_query(call.request, BalanceQuery)
    refreshed = _last_refresh(call)
    as_of = min(query.as_of_time or refreshed, refreshed)
    held = funds.balances(call, call.account.id, as_of=as_of)
    asked = [code for code in held if query.currency_code in (None, code)]
    return json_response(
        {
            "balances": [_render_balance(Money(held[code].total, code), held[code].withheld) for code in asked],
            "account_id": call.account.merchant_id,
            "as_of_time": in_seconds(as_of),
            "last_refresh_time": in_seconds(refreshed),
        }
    )


def _render_balance(total: Money, withheld: int) -> Json:
    return {
        "currency": total.currency,
        "total_balance": total.wire(),
        "available_balance": total.of(total.minor - withheld).wire(),
        "withheld_balance": total.of(withheld).wire(),
    }


def _last_refresh(call: Call) -> datetime:
    return (call.now - call.lag()).replace(microsecond=0)


def _read_search(call: Call) -> SearchQuery:
    query = read_query(call.request, SearchQuery)
    if not timedelta() <= query.end_date - query.start_date <= _LONGEST_RANGE:
        raise invalid("end_date", f"end_date must be at most {_LONGEST_RANGE.days} days after start_date.")
    if query.start_date < call.now - _HISTORY:
        raise invalid("start_date", "The search goes back three years.")
    if not query.sections <= _SECTIONS:
        raise invalid("fields", f"Give all, or some of {', '.join(sorted(_SECTIONS))}.")
    return query
