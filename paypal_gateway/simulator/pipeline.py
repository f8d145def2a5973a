"""The path of every request: route, identify, meet a fault, commit, hand over events, answer."""

import logging
import threading

from . import timers
from .call import Call, World
from .courier import Courier
from .errors import OAuthRefusal, Refusal, forbidden, payout_refusal
from .faults import EXCHANGE_KINDS, Fault
from .idempotency import RunningKeys
from .messages import Request, Response
from .routing import Operation, Route, Router
from .spoiling import spoil
from .store import StoreClosed

logger = logging.getLogger(__name__)


class Pipeline:
    def __init__(self, world: World, router: Router, courier: Courier, stopping: threading.Event) -> None:
        self._world = world
        self._router = router
        self._courier = courier
        self._stopping = stopping
        self._running_keys = RunningKeys()

    def answer(self, request: Request) -> Response | None:
        """None drops the connection."""
        call = Call(self._world, request, self._world.clock.now())
        try:
            route, parameters = self._router.resolve(request)
            self._catch_up(request)
            if route.operation:
                return self._answer_api(call, route, route.operation, parameters)
            response = self._commit(call, route, parameters)
            self._courier.dispatch(call.outbox)
        except Refusal as refusal:
            return refusal.for_control() if request.path.startswith("/_sim") else refusal.for_paypal()
        except StoreClosed:
            return None
        except Exception:
            logger.exception("The simulator failed on %s %s", request.method, request.path)
            return Refusal(500, "The simulator has a bug. Its log has the traceback.").for_paypal()
        return response

    def _catch_up(self, request: Request) -> None:
        """In a transaction of its own, so that a refusal of the request undoes none of it."""
        call = Call(self._world, request, self._world.clock.now())
        if timers.due_timers(call):
            with self._world.store.transaction():
                timers.ring(call)
            self._courier.dispatch(call.outbox)

    def _answer_api(
        self, call: Call, route: Route, operation: Operation, parameters: dict[str, str]
    ) -> Response | None:
        call.operation = operation.name
        try:
            call.caller = operation.identify(call)
        except OAuthRefusal as refusal:
            if refusal.account:
                self._world.requests.add(refusal.account, operation.name, call.request, call.now).status = 401
            raise
        fault = self._world.faults.draw(call.account.id, operation.name, EXCHANGE_KINDS)
        entry = self._world.requests.add(call.account.id, operation.name, call.request, call.now)
        entry.fault = fault.kind if fault else None

        response = None
        if fault is None or fault.after_commit or fault.kind == "delay":
            response = self._perform(call, route, operation, parameters, fault)
        if fault and (fault.after_commit or fault.kind == "hang"):
            self._wait(fault)
        if fault and fault.kind != "delay":
            response = spoil(call, fault, response)
        entry.status = response.status if response else None
        return response

    def _perform(
        self, call: Call, route: Route, operation: Operation, parameters: dict[str, str], fault: Fault | None
    ) -> Response:
        try:
            _admit(call, operation)
            with self._running_keys.hold(call):
                if fault and not fault.after_commit:
                    # The slow request holds its key, and commits even if its sender has given up by then.
                    self._wait(fault)
                response = self._commit(call, route, parameters)
        except Refusal as refusal:
            return refusal.for_paypal()
        self._courier.dispatch(call.outbox)
        return response

    def _commit(self, call: Call, route: Route, parameters: dict[str, str]) -> Response:
        with self._world.store.transaction():
            # Read under the lock, so that the order of times is the order of commits.
            call.now = self._world.clock.now()
            return route.handler(call, **parameters)

    def _wait(self, fault: Fault) -> None:
        if self._stopping.wait(fault.duration.total_seconds()):
            raise StoreClosed


def _admit(call: Call, operation: Operation) -> None:
    if operation.feature and not call.account.features[operation.feature]:
        if operation.feature == "payouts":
            raise payout_refusal("PAYOUT_NOT_AVAILABLE", "This account cannot send payouts.")
        raise forbidden()
    if call.request.body and call.request.media_type != operation.media_type:
        raise Refusal(415, f"Send the body as {operation.media_type}.")
