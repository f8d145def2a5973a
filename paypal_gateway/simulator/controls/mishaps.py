"""Arms faults, and moves the clock."""

from datetime import timedelta
from typing import Annotated

from pydantic import Field

from .. import timers
from ..call import Call
from ..clock import in_milliseconds
from ..errors import invalid
from ..faults import Fault
from ..inputs import Input, read_body
from ..messages import Response, json_response
from ..records import Account
from ..routing import Routes
from .fields import named_account

routes = Routes()

# Well inside the life of the signing certificate.
_MAX_LEAD = timedelta(days=10 * 365)


class Advance(Input):
    seconds: Annotated[float, Field(ge=0, le=_MAX_LEAD.total_seconds())]


@routes.control("POST /_sim/faults")
def arm_fault(call: Call) -> Response:
    fault = read_body(call.request, Fault)
    call.fetch(Account, fault.account)
    call.world.faults.arm(fault)
    return _faults_of(call, fault.account)


@routes.control("GET /_sim/faults")
def list_faults(call: Call) -> Response:
    return _faults_of(call, named_account(call))


@routes.control("DELETE /_sim/faults")
def clear_faults(call: Call) -> Response:
    account = named_account(call)
    call.world.faults.clear(account)
    return _faults_of(call, account)


@routes.control("POST /_sim/clock")
def advance_clock(call: Call) -> Response:
    clock = call.world.clock
    step = timedelta(seconds=read_body(call.request, Advance).seconds)
    if clock.lead + step > _MAX_LEAD:
        raise invalid("seconds", f"The clock can run at most {_MAX_LEAD.days} days ahead.")
    clock.advance(step)
    call.now = clock.now()
    timers.ring(call)
    return json_response({"now": in_milliseconds(call.now)})


def _faults_of(call: Call, account: str) -> Response:
    tally = call.world.faults.tally(account)
    return json_response({"results": [fault.model_dump(exclude_unset=True) | {"struck": n} for fault, n in tally]})
