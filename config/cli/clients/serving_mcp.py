"""`tillguard mcp`."""

import os
import re
import socket
from contextlib import suppress

import click

from agent.mcp.client_settings import HTTP_PATH
from config.cli.clients.outcomes import reporting_errors
from config.cli.clients.terminal import say
from config.processes.programs import LOOPBACK


@click.command()
@click.option(
    "--http",
    "port",
    type=click.IntRange(1, 65535),
    metavar="PORT",
    help="Serve streamable HTTP on loopback instead of stdio. Each request brings its own token.",
)
@click.option(
    "--allow-host",
    "public_hosts",
    multiple=True,
    metavar="NAME",
    help="A name under which a reverse proxy passes requests to --http. Repeatable.",
)
def mcp(port: int | None, public_hosts: tuple[str, ...]) -> None:
    """Give an MCP client an agent's tools, through TILLGUARD_URL and TILLGUARD_TOKEN."""
    if public_hosts and port is None:
        raise click.UsageError("--allow-host goes with --http.")
    if not all(re.fullmatch(r"[A-Za-z0-9.-]+", host) for host in public_hosts):
        raise click.BadParameter("Give a bare name, such as mcp.example.com.", param_hint="--allow-host")
    with reporting_errors(), suppress(KeyboardInterrupt):
        if port is None:
            _over_stdio()
        else:
            _over_http(port, public_hosts)


def _over_stdio() -> None:
    from agent.api_client import Api, NoAnswer, Refused

    api = Api.named_in(os.environ)
    from agent.mcp.server import serve_stdio
    from agent.mcp.tools import Caller

    caller = Caller(api)
    try:
        caller.require_agent()
    except (NoAnswer, Refused) as error:
        # Clients start this once and keep it, so it must outlast an outage or a pause.
        say(f"Warning: {error.message}", err=True)
    serve_stdio(caller)


def _over_http(port: int, public_hosts: tuple[str, ...]) -> None:
    from agent.api_client import BadSetup, Server

    tillguard = Server.named_in(os.environ)
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise BadSetup("port", f"Cannot listen on {LOOPBACK}:{port}: {error.strerror}. Choose another port.") from None
    from agent.mcp.over_http import serve_http

    say(f"MCP is at http://{LOOPBACK}:{port}{HTTP_PATH}, for {tillguard.url}. Ctrl-C stops it.", err=True)
    serve_http(listener, tillguard=tillguard, public_hosts=public_hosts)
