"""Plans: what a subscription costs, and how often."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from .. import ids
from ..call import Call
from ..clock import in_seconds
from ..errors import Refusal, invalid, unprocessable
from ..events import announce
from ..idempotency import once
from ..inputs import Amount, Input, ShortText, read_body, read_query
from ..messages import Json, Response, json_response, present
from ..money import Money, parse_money
from ..routing import Routes
from ..store import Record
from . import products
from .paging import PageQuery, numbered

routes = Routes()

_PATH = "/v1/billing/plans"
_LISTED = ("id", "product_id", "name", "status", "description", "create_time", "links")
_MOST_INTERVALS = {"DAY": 365, "WEEK": 52, "MONTH": 12, "YEAR": 1}


class Frequency(Input):
    interval_unit: Literal["DAY", "WEEK", "MONTH", "YEAR"]
    interval_count: Annotated[int, Field(ge=1)] = 1


class Pricing(Input):
    fixed_price: Amount


class CycleRequest(Input):
    frequency: Frequency
    tenure_type: Literal["REGULAR", "TRIAL"]
    sequence: Annotated[int, Field(ge=1, le=99)]
    total_cycles: Annotated[int, Field(ge=0, le=999)] = 1
    pricing_scheme: Pricing | None = None


class Preferences(Input):
    auto_bill_outstanding: bool = True
    setup_fee_failure_action: Literal["CONTINUE", "CANCEL"] = "CANCEL"
    payment_failure_threshold: Annotated[int, Field(ge=0, le=999)] = 0


class PlanRequest(Input):
    product_id: str
    name: ShortText
    description: ShortText | None = None
    status: Literal["CREATED", "ACTIVE"] = "ACTIVE"
    billing_cycles: Annotated[list[CycleRequest], Field(min_length=1, max_length=12)]
    payment_preferences: Preferences
    quantity_supported: Literal[False] = False


class PlanQuery(PageQuery):
    product_id: str | None = None


@dataclass(frozen=True)
class Cycle:
    terms: CycleRequest
    price: Money


class Plan(Record):
    asked: PlanRequest
    cycles: list[Cycle]

    def cycle_after(self, completed: int) -> Cycle | None:
        """The cycle that bills the next period, or None when the plan has run out. A total of 0 is for ever."""
        for cycle in self.cycles:
            if cycle.terms.total_cycles == 0 or completed < cycle.terms.total_cycles:
                return cycle
            completed -= cycle.terms.total_cycles
        return None


@routes.api(f"POST {_PATH}", "create_plan")
def create_plan(call: Call) -> Response:
    plan, is_new = once(call, Plan, products.KEYS_REMEMBERED, lambda: _create(call))
    return json_response(call.as_preferred(render(call, plan)), 201 if is_new else 200)


@routes.api(f"GET {_PATH}", "list_plans")
def list_plans(call: Call) -> Response:
    query = read_query(call.request, PlanQuery)
    found = [
        plan for plan in call.store.find(Plan, call.account.id) if query.product_id in (None, plan.asked.product_id)
    ]
    page, paging = numbered(call, found, query)
    listed = [render(call, plan) for plan in page]
    if not call.wants_representation:
        listed = [{name: value for name, value in plan.items() if name in _LISTED} for plan in listed]
    return json_response({"plans": listed} | paging)


@routes.api(f"GET {_PATH}/{{plan_id}}", "get_plan")
def get_plan(call: Call, plan_id: str) -> Response:
    return json_response(render(call, call.fetch(Plan, plan_id)))


def render(call: Call, plan: Plan) -> Json:
    created = in_seconds(plan.created_at)
    links = [call.link("self", f"{_PATH}/{plan.id}")]
    return present(
        id=plan.id, **plan.asked.model_dump(exclude_none=True), create_time=created, update_time=created, links=links
    )


def _create(call: Call) -> Plan:
    asked = read_body(call.request, PlanRequest)
    products.fetch(call, asked.product_id)
    cycles = _cycles(sorted(asked.billing_cycles, key=lambda cycle: cycle.sequence))
    plan = Plan(id=ids.plan_id(), account=call.account.id, created_at=call.now, asked=asked, cycles=cycles)
    call.store.save(plan)
    announce(
        call,
        plan.account,
        "BILLING.PLAN.CREATED",
        summary="A plan was created.",
        resource_type="plan",
        resource=render(call, plan),
        transaction_ids=[plan.id],
    )
    return plan


def _cycles(asked: list[CycleRequest]) -> list[Cycle]:
    regular = [cycle for cycle in asked if cycle.tenure_type == "REGULAR"]
    trials, sequences = asked[:-1], [cycle.sequence for cycle in asked]
    mistakes = {
        "MISSING_REGULAR_BILLING_CYCLE": not regular,
        "MULTIPLE_REGULAR_BILLING_CYCLES_NOT_SUPPORTED": len(regular) > 1,
        "MORE_THAN_TWO_TRIAL_BILLING_CYCLE_NOT_SUPPORTED": len(trials) > 2,
        "INVALID_BILLING_CYCLE_SEQUENCE": regular != asked[-1:] or sequences != list(range(1, len(asked) + 1)),
        "INVALID_TRIAL_BILLING_TOTAL_CYCLES": any(trial.total_cycles == 0 for trial in trials),
    }
    for issue, made in mistakes.items():
        if made:
            raise unprocessable(issue, "A plan has at most two finite trials, then one regular cycle, numbered from 1.")
    pricing = regular[0].pricing_scheme
    if pricing is None:
        raise Refusal(
            400, "The regular cycle needs a price.", issue="MISSING_REQUIRED_PARAMETER", field="/billing_cycles"
        )
    return [_cycle(terms, pricing.fixed_price.currency_code) for terms in asked]


def _cycle(terms: CycleRequest, currency: str) -> Cycle:
    field, frequency = "/billing_cycles", terms.frequency
    if frequency.interval_count > _MOST_INTERVALS[frequency.interval_unit]:
        raise invalid(field, "A period is at most a year.")
    price = terms.pricing_scheme.fixed_price if terms.pricing_scheme else Amount(currency_code=currency, value="0")
    if price.currency_code != currency:
        raise unprocessable("CURRENCY_MISMATCH", f"The plan is in {currency}.", field)
    try:
        return Cycle(terms, parse_money(price.value, currency, field=field, allow_zero=terms.tenure_type == "TRIAL"))
    except Refusal as refusal:
        raise invalid(field, refusal.message) from None
