"""The SDK's own client, driven from a plain test, and `tillguard mcp` as a real process."""

import json
import os
import socket
import subprocess
from contextlib import asynccontextmanager, contextmanager

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from agent.mcp.client_settings import client_settings
from tests.e2e.installation import TILLGUARD, eventually
from tests.ports import free_ports


class Session:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def _result(self, name, arguments, *, is_error):
        result = self._portal.call(self._client.call_tool, name, arguments)
        assert result.is_error == is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def call(self, name, /, **arguments):
        return self._result(name, arguments, is_error=False)

    def fails(self, name, /, **arguments):
        return self._result(name, arguments, is_error=True)


@contextmanager
def session(server, **options):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server, **options)) as client:
        yield Session(portal, client)


def _pasted(transport, url, token):
    return json.loads(client_settings(url=url, token=token)[transport])["mcpServers"]["tillguard"]


def stdio(url, token):
    pasted = _pasted("stdio", url, token)
    return StdioServerParameters(**pasted | {"command": str(TILLGUARD.with_name(pasted["command"]))})


@asynccontextmanager
async def http(address, token):
    async with (
        httpx2.AsyncClient(headers=_pasted("http", "", token)["headers"], trust_env=False, verify=False) as client,
        streamable_http_client(address, http_client=client) as streams,
    ):
        yield streams


@contextmanager
def http_server(*options, **environment):
    (port,) = free_ports(1)
    command = [TILLGUARD, "mcp", "--http", str(port), *options]

    def is_listening():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, env={"PATH": os.environ["PATH"], **environment}) as process:
        try:
            eventually(is_listening)
            yield f"http://127.0.0.1:{port}/mcp"
        finally:
            process.terminate()
