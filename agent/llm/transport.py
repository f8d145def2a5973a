"""One POST through the openai package, bounded in time and size, that carries only what it was given."""

import asyncio
import ipaddress
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import httpx2
import openai

from agent.llm.errors import Garbled, Misconfigured, ModelError, TimedOut, Unreachable

OPENAI_URL = "https://api.openai.com/v1"
MAX_BODY = 1024 * 1024


def post(*, base_url: str, api_key: str, path: str, content: bytes, deadline: float) -> httpx2.Response:
    """The response, whatever its status. `deadline` is on the monotonic clock."""
    url, api_key = address(base_url), api_key.strip()
    if not (api_key.isascii() and api_key.isprintable()):
        raise Misconfigured("the API key holds a character that cannot be sent")
    left = deadline - time.monotonic()
    if left <= 0:
        raise TimedOut("no answer in time")
    # A socket's timeout starts again at every byte, so the request is a task that can be cancelled. It has a thread
    # of its own because a name lookup cannot be.
    pool = ThreadPoolExecutor(max_workers=1)
    try:
        return pool.submit(asyncio.run, _post(url, api_key, path, content, left)).result(left)
    except (TimeoutError, openai.APITimeoutError):
        raise TimedOut("no answer in time") from None
    except (openai.OpenAIError, httpx2.HTTPError) as error:
        cause = error.__cause__ or error
        raise cause if isinstance(cause, ModelError) else Unreachable(type(cause).__name__) from None
    except (OSError, ValueError, ImportError, httpx2.InvalidURL) as error:
        raise Misconfigured(f"unusable proxy or certificate settings ({type(error).__name__})") from None
    finally:
        pool.shutdown(wait=False)


async def _post(url: httpx2.URL, api_key: str, path: str, content: bytes, seconds: float) -> httpx2.Response:
    client = openai.AsyncOpenAI(
        base_url=url.copy_with(query=None),
        default_query=dict(url.params),
        api_key="unused",  # The package insists on one. The real key is set by _Client.
        timeout=seconds,
        max_retries=0,
        http_client=_Client(api_key=api_key, proxied=not _is_loopback(url.host)),
    )
    async with client, asyncio.timeout(seconds):
        try:
            return await client.post(path, content=content, cast_to=httpx2.Response)
        except openai.APIStatusError as error:
            return error.response


class _Client(httpx2.AsyncClient):
    def __init__(self, *, api_key: str, proxied: bool) -> None:
        super().__init__(trust_env=proxied, verify=_certificates())
        self._own_headers = {
            "Accept": "application/json",
            "Content-Type": "application/json",
            "User-Agent": "Tillguard",
        }
        if api_key:
            self._own_headers["Authorization"] = f"Bearer {api_key}"

    async def send(self, request: httpx2.Request, **_options: Any) -> httpx2.Response:
        # The package adds headers from OPENAI_* variables, which were not meant for this endpoint.
        request = httpx2.Request(
            "POST", request.url, headers=self._own_headers, content=request.content, extensions=request.extensions
        )
        response = await super().send(request, stream=True, follow_redirects=False)
        content = bytearray()
        try:
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > MAX_BODY:
                    raise (Garbled if response.is_success else Unreachable)("the body is too large")
        finally:
            await response.aclose()
        waits = [(name, value) for name, value in response.headers.raw if name.lower().startswith(b"retry-after")]
        return httpx2.Response(response.status_code, headers=waits, content=bytes(content), request=request)


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def address(base_url: str) -> httpx2.URL:
    try:
        url = httpx2.URL(base_url.strip() or OPENAI_URL)
        if url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 2**16:
            return url
    except (httpx2.InvalidURL, ValueError):
        pass
    raise Misconfigured("the base URL is not an http or https address")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
