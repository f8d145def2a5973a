"""Puts the parts together, and starts and stops them."""

import threading
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

from . import api, controls
from .call import World
from .clock import Clock
from .courier import Courier
from .faults import Faults
from .pipeline import Pipeline
from .request_log import RequestLog
from .routing import Router
from .signing import Signer
from .store import Store
from .transport import HOST, Listener


class Simulator:
    """Serves in threads, for the length of a `with` block. Port 0 takes any free port."""

    url: str

    def __init__(self, *, store: Path, port: int = 0, host: str = HOST) -> None:
        self._path = store
        self._port = port
        self._host = host

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stopping = threading.Event()
            store = stack.enter_context(closing(Store(self._path)))
            listener = stack.enter_context(closing(Listener(self._port, self._host)))
            router = Router([*api.ROUTES, *controls.ROUTES])
            world = World(
                url=listener.url,
                store=store,
                clock=Clock(store),
                signer=Signer(store),
                faults=Faults(router.operations),
                requests=RequestLog(),
            )
            courier = Courier(world, stopping)
            stack.callback(stopping.set)
            listener.start(Pipeline(world, router, courier, stopping).answer)
            courier.resume()
            self.url = listener.url
            self._running = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()
