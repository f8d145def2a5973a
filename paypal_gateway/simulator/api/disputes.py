"""Disputes: a buyer's complaint about a payment."""

from datetime import datetime, timedelta
from typing import Annotated, Literal, get_args

from pydantic import Field

from ..call import Call
from ..clock import in_milliseconds
from ..errors import invalid
from ..events import announce
from ..inputs import Input, Instant, read_query
from ..messages import Json, Response, json_response, present
from ..records import Account, Capture, Dispute, DisputeOutcome, Order
from ..routing import Routes
from . import captures
from .paging import newest_first

routes = Routes()

_HISTORY = timedelta(days=180)
_TIME_TO_RESPOND = timedelta(days=20)

State = Literal[
    "OPEN_INQUIRIES", "REQUIRED_ACTION", "REQUIRED_OTHER_PARTY_ACTION", "UNDER_PAYPAL_REVIEW", "APPEALABLE", "RESOLVED"
]


class DisputeQuery(Input):
    disputed_transaction_id: str | None = None
    dispute_state: str | None = None
    start_time: Instant | None = None
    update_time_after: Instant | None = None
    update_time_before: Instant | None = None
    page_size: Annotated[int, Field(ge=1, le=50)] = 10
    next_page_token: str | None = None

    @property
    def states(self) -> list[str]:
        return self.dispute_state.split(",") if self.dispute_state else []

    def matches(self, dispute: Dispute) -> bool:
        # Compared at the precision that clients are shown.
        created, updated = in_milliseconds(dispute.created_at), in_milliseconds(dispute.updated_at)
        return (
            self.disputed_transaction_id in (None, dispute.capture_id)
            and (not self.states or _state(dispute) in self.states)
            and (not self.start_time or created >= in_milliseconds(self.start_time))
            and (not self.update_time_after or updated >= in_milliseconds(self.update_time_after))
            and (not self.update_time_before or updated <= in_milliseconds(self.update_time_before))
        )


@routes.api("GET /v1/customer/disputes", "list_disputes", feature="disputes")
def list_disputes(call: Call) -> Response:
    query = _read_query(call)
    lag = call.lag()

    def wanted(dispute: Dispute) -> bool:
        hidden = bool(lag) and dispute.created_at > call.now - lag
        return not hidden and dispute.updated_at >= call.now - _HISTORY and query.matches(dispute)

    disputes = call.store.find(Dispute, call.account.id)
    page, links = newest_first(call, disputes, wanted=wanted, size=query.page_size, token=query.next_page_token)
    items = [_render_summary(call, dispute) | {"dispute_state": _state(dispute)} for dispute in page]
    return json_response({"items": items, "links": links})


@routes.api("GET /v1/customer/disputes/{dispute_id}", "get_dispute", feature="disputes")
def get_dispute(call: Call, dispute_id: str) -> Response:
    return json_response(render(call, call.fetch(Dispute, dispute_id)))


def open_dispute(call: Call, capture: Capture) -> Dispute | None:
    disputes = call.store.find(Dispute, capture.account, capture_id=capture.id)
    return next((dispute for dispute in disputes if dispute.outcome is None), None)


def resolve(call: Call, dispute: Dispute, outcome: DisputeOutcome, *, at: datetime, notify: bool) -> None:
    dispute.outcome, dispute.updated_at = outcome, max(at, dispute.updated_at)
    record(call, dispute, "RESOLVED", notify=notify)


def record(call: Call, dispute: Dispute, change: Literal["CREATED", "RESOLVED"], *, notify: bool) -> None:
    call.store.save(dispute)
    if notify:
        announce(
            call,
            dispute.account,
            f"CUSTOMER.DISPUTE.{change}",
            summary=f"Dispute {dispute.id} was {change.lower()}.",
            resource_type="dispute",
            resource_version=None,
            resource=render(call, dispute),
            transaction_ids=[dispute.id, dispute.capture_id],
        )


def render(call: Call, dispute: Dispute) -> Json:
    capture = call.fetch(Capture, dispute.capture_id)
    payer = call.fetch(Order, capture.order_id).payer
    transaction = present(
        buyer_transaction_id=dispute.buyer_transaction_id,
        seller_transaction_id=capture.id,
        create_time=in_milliseconds(capture.created_at),
        transaction_status=captures.shown_status(call, capture) if dispute.outcome else "HELD",
        gross_amount=capture.amount.wire(),
        invoice_number=capture.invoice_id,
        custom=capture.custom_id,
        buyer={"name": payer.name} if payer else None,
        seller={"merchant_id": call.fetch(Account, dispute.account).merchant_id},
    )
    refunded = dispute.amount_refunded.wire() if dispute.amount_refunded else None
    return _render_summary(call, dispute) | present(
        disputed_transactions=[transaction],
        messages=[
            {"posted_by": "BUYER", "time_posted": in_milliseconds(dispute.created_at), "content": dispute.message}
        ],
        dispute_outcome=present(outcome_code=dispute.outcome, amount_refunded=refunded) or None,
    )


def _render_summary(call: Call, dispute: Dispute) -> Json:
    return present(
        dispute_id=dispute.id,
        create_time=in_milliseconds(dispute.created_at),
        update_time=in_milliseconds(dispute.updated_at),
        reason=dispute.reason,
        status="RESOLVED" if dispute.outcome else "WAITING_FOR_SELLER_RESPONSE",
        dispute_amount=dispute.amount.wire(),
        dispute_life_cycle_stage="CHARGEBACK" if dispute.chargeback else "INQUIRY",
        dispute_channel="EXTERNAL" if dispute.chargeback else "INTERNAL",
        seller_response_due_date=None if dispute.outcome else in_milliseconds(dispute.created_at + _TIME_TO_RESPOND),
        links=[call.link("self", f"/v1/customer/disputes/{dispute.id}")],
    )


def _state(dispute: Dispute) -> State:
    return "RESOLVED" if dispute.outcome else "REQUIRED_ACTION"


def _read_query(call: Call) -> DisputeQuery:
    query = read_query(call.request, DisputeQuery)
    if query.start_time and query.disputed_transaction_id:
        raise invalid("start_time", "Give start_time or disputed_transaction_id, not both.")
    if not set(query.states) <= set(get_args(State)):
        raise invalid("dispute_state", f"The states are {', '.join(get_args(State))}.")
    for name in ("start_time", "update_time_after", "update_time_before"):
        moment = getattr(query, name)
        if moment and call.request.query[name] != in_milliseconds(moment):
            raise invalid(name, "Give a time with milliseconds and Z, such as 2026-01-31T09:30:00.000Z.")
        if moment and moment < call.now - _HISTORY:
            raise invalid(name, f"The time must be within the last {_HISTORY.days} days.")
    return query
