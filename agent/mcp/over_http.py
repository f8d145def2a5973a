"""Streamable HTTP. There are no sessions: each request stands on its own token, so many shops can share one server."""

import socket
from collections.abc import Collection

import uvicorn
from anyio.to_thread import run_sync
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from mcp.types import INVALID_REQUEST
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from agent.api_client import Api, ApiError, BadToken, NoAnswer, Server
from agent.mcp.client_settings import HTTP_PATH
from agent.mcp.server import Context, build_server
from agent.mcp.tools import Caller, PersonsToken

_CALLER = "tillguard.caller"
_OWN_NAMES = ("127.0.0.1", "localhost", "[::1]")


def serve_http(listener: socket.socket, *, tillguard: Server, public_hosts: Collection[str]) -> None:
    hosts = [f"{host}{port}" for host in (*_OWN_NAMES, *public_hosts) for port in ("", ":*")]
    security = TransportSecuritySettings(
        allowed_hosts=hosts, allowed_origins=[f"{scheme}://{host}" for host in hosts for scheme in ("http", "https")]
    )
    protocol = build_server(_caller_of).streamable_http_app(
        streamable_http_path=HTTP_PATH, stateless_http=True, json_response=True, transport_security=security
    )
    app = _Gate(protocol, tillguard=tillguard, security=security)
    uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="on", ws="none")).run(sockets=[listener])


def _caller_of(context: Context) -> Caller:
    assert isinstance(context.request, Request)  # noqa: S101
    caller: Caller = context.request.scope[_CALLER]
    return caller


class _Gate:
    def __init__(self, app: ASGIApp, *, tillguard: Server, security: TransportSecuritySettings) -> None:
        self._app, self._tillguard = app, tillguard
        self._rebinding = TransportSecurityMiddleware(security)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None
        if scope["type"] == "http":
            request = Request(scope)
            # The host comes first, so that a page on a rebound name cannot even try tokens.
            refusal = await self._rebinding.validate_request(request) or await run_sync(self._admit, request)
        await (refusal or self._app)(scope, receive, send)

    def _admit(self, request: Request) -> Response | None:
        scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
        try:
            if scheme.lower() != "bearer":
                raise BadToken("not_authenticated", 'Send an agent\'s token, as in "Authorization: Bearer TOKEN".')
            request.scope[_CALLER] = caller = Caller(Api(self._tillguard, token.strip()))
            caller.require_agent()
        except BadToken as error:
            return _refusal(401, error, {"WWW-Authenticate": "Bearer"})
        except PersonsToken as error:
            return _refusal(403, error)
        except ApiError as error:
            # A model sees a tool's error, but no HTTP status. Each tool checks the token again before it does anything.
            if isinstance(error, NoAnswer) or error.code == "paused":
                return None
            if seconds := error.details.get("retry_after_seconds"):
                return _refusal(429, error, {"Retry-After": str(seconds)})
            return _refusal(502, error)
        return None


def _refusal(status: int, error: ApiError, headers: dict[str, str] | None = None) -> Response:
    details = {"code": INVALID_REQUEST, "message": error.message, "data": error.as_json()}
    return JSONResponse({"jsonrpc": "2.0", "id": None, "error": details}, status, headers)
