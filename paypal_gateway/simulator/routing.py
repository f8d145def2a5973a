"""Declares which handler answers which request."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from .authentication import Identify, by_token
from .errors import Refusal
from .messages import Request, Response
from .records import Feature

# Takes the call, then each of the path's {parameters} by name.
Handler = Callable[..., Response]
HandlerT = TypeVar("HandlerT", bound=Handler)


@dataclass(frozen=True)
class Operation:
    """A call of PayPal's API. Faults and the request log know it by its name."""

    name: str
    identify: Identify
    feature: Feature | None
    media_type: str


@dataclass(frozen=True)
class Route:
    method: str
    path: re.Pattern[str]
    handler: Handler
    operation: Operation | None


class Routes(list[Route]):
    def api(
        self,
        endpoint: str,
        name: str,
        *,
        identify: Identify = by_token,
        feature: Feature | None = None,
        media_type: str = "application/json",
    ) -> Callable[[HandlerT], HandlerT]:
        return self._add(endpoint, Operation(name, identify, feature, media_type))

    def control(self, endpoint: str) -> Callable[[HandlerT], HandlerT]:
        return self._add(endpoint, None)

    def _add(self, endpoint: str, operation: Operation | None) -> Callable[[HandlerT], HandlerT]:
        method, template = endpoint.split()
        path = re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", template))

        def register(handler: HandlerT) -> HandlerT:
            self.append(Route(method, path, handler, operation))
            return handler

        return register


class Router:
    def __init__(self, routes: Iterable[Route]) -> None:
        self._routes = list(routes)
        self.operations = {route.operation.name for route in self._routes if route.operation}

    def resolve(self, request: Request) -> tuple[Route, dict[str, str]]:
        allowed = []
        for route in self._routes:
            if match := route.path.fullmatch(request.path):
                if route.method == request.method:
                    return route, match.groupdict()
                allowed.append(route.method)
        if allowed:
            raise Refusal(405, f"{request.path} takes {' or '.join(allowed)}.")
        raise Refusal(404, f"The simulator has no route {request.path}.")
