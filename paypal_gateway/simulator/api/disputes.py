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
from ..records import Account, Capture, Dispute, DisputeOutcome, OfferStep, Order, Turn
from ..routing import Routes
from . import captures, dispute_options
from .paging import newest_first

routes = Routes()

_HISTORY = timedelta(days=180)
_TIME_TO_RESPOND = timedelta(days=20)

State = Literal[
    "OPEN_INQUIRIES", "REQUIRED_ACTION", "REQUIRED_OTHER_PARTY_ACTION", "UNDER_PAYPAL_REVIEW", "APPEALABLE", "RESOLVED"
]
_STATUS_AND_STATE: dict[Turn, tuple[str, State]] = {
    "SELLER": ("WAITING_FOR_SELLER_RESPONSE", "REQUIRED_ACTION"),
    "BUYER": ("WAITING_FOR_BUYER_RESPONSE", "REQUIRED_OTHER_PARTY_ACTION"),
    "PAYPAL": ("UNDER_REVIEW", "UNDER_PAYPAL_REVIEW"),
}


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


def pass_turn(call: Call, dispute: Dispute, turn: Turn, *, notify: bool = True) -> None:
    if turn != dispute.turn:
        dispute.turn, dispute.turn_began_at = turn, call.now
    dispute.updated_at = call.now
    record(call, dispute, "UPDATED", notify=notify)


def record(call: Call, dispute: Dispute, change: Literal["CREATED", "UPDATED", "RESOLVED"], *, notify: bool) -> None:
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
    summary = _render_summary(call, dispute)
    actions = dispute_options.actions(dispute)
    path = f"/v1/customer/disputes/{dispute.id}"
    summary["links"] += [call.link(action, f"{path}/{action.replace('_', '-')}", "POST") for action in actions]
    wanted = dispute_options.evidence_types(dispute) if actions else []
    requested = [{"evidence_type": each, "source": "REQUESTED_FROM_SELLER"} for each in wanted]
    return summary | present(
        disputed_transactions=[transaction],
        messages=[
            {"posted_by": message.posted_by, "time_posted": in_milliseconds(message.at), "content": message.content}
            for message in dispute.messages
        ],
        evidences=requested + dispute.evidences or None,
        offer=_render_offer(dispute) if dispute.offers else None,
        refund_details={"allowed_refund_amount": captures.remaining(call, capture).wire()} if actions else None,
        allowed_response_options=dispute_options.response_options(dispute) or None,
        dispute_outcome=present(outcome_code=dispute.outcome, amount_refunded=refunded) or None,
    )


def _render_offer(dispute: Dispute) -> Json:
    latest = dispute.offers[-1]
    return present(
        buyer_requested_amount=dispute.amount.wire(),
        seller_offered_amount=latest.amount.wire() if latest.amount else None,
        offer_type=latest.offer_type,
        history=[_render_offer_step(step) for step in dispute.offers],
    )


def _render_offer_step(step: OfferStep) -> Json:
    return present(
        offer_time=in_milliseconds(step.at),
        actor="SELLER" if step.event == "PROPOSED" else "BUYER",
        event_type=step.event,
        offer_type=step.offer_type,
        offer_amount=step.amount.wire() if step.amount else None,
        notes=step.note,
    )


def _render_summary(call: Call, dispute: Dispute) -> Json:
    waiting_for = None if dispute.outcome else dispute.turn
    due = in_milliseconds(dispute.turn_began_at + _TIME_TO_RESPOND)
    return present(
        dispute_id=dispute.id,
        create_time=in_milliseconds(dispute.created_at),
        update_time=in_milliseconds(dispute.updated_at),
        reason=dispute.reason,
        status="RESOLVED" if dispute.outcome else _STATUS_AND_STATE[dispute.turn][0],
        dispute_amount=dispute.amount.wire(),
        dispute_life_cycle_stage=dispute.stage,
        dispute_channel="EXTERNAL" if dispute.chargeback else "INTERNAL",
        seller_response_due_date=due if waiting_for == "SELLER" else None,
        buyer_response_due_date=due if waiting_for == "BUYER" else None,
        links=[call.link("self", f"/v1/customer/disputes/{dispute.id}")],
    )


def _state(dispute: Dispute) -> State:
    return "RESOLVED" if dispute.outcome else _STATUS_AND_STATE[dispute.turn][1]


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
