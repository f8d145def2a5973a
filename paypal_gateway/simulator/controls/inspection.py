"""What the simulator has seen: the money that moved, the writes that took effect and the requests that came."""

from ..call import Call
from ..clock import in_milliseconds
from ..inputs import read_query
from ..messages import Json, Response, json_response
from ..records import Account, Effect, Movement
from ..routing import Routes
from .fields import AccountQuery, named_account

routes = Routes()


class RequestQuery(AccountQuery):
    operation: str | None = None


@routes.control("GET /_sim/health")
def health(call: Call) -> Response:
    return json_response({"status": "ok", "now": in_milliseconds(call.now)})


@routes.control("GET /_sim/ledger")
def ledger(call: Call) -> Response:
    movements = call.store.find(Movement, named_account(call))
    return json_response({"results": [_row(movement) for movement in movements if movement.kind != "banking"]})


@routes.control("GET /_sim/effects")
def effects(call: Call) -> Response:
    done = call.store.find(Effect, named_account(call))
    return json_response({"results": [{"operation": effect.operation, "id": effect.object_id} for effect in done]})


@routes.control("GET /_sim/requests")
def requests(call: Call) -> Response:
    query = read_query(call.request, RequestQuery)
    account = call.fetch(Account, query.account)
    return json_response({"results": call.world.requests.recent(account.id, query.operation)})


def _row(movement: Movement) -> Json:
    return {
        "kind": movement.kind,
        "id": movement.id,
        "amount": movement.amount.value,
        "currency": movement.amount.currency,
        **movement.references,
    }
