"""Roles as they run on hosts of their own: each with its own folder and only its own keys, around one PostgreSQL."""

import itertools
import os
from contextlib import suppress
from pathlib import Path

import httpx

from config import keys
from config.startup import start_django
from tests.e2e.installation import Api, Installation, eventually

# A cluster is its parent, a guard, a pusher, a monitor and its workers. The web server is two more.
PROCESSES_OF = {"web": 7, "executor": 8, "simulator": 1}


class Host(Installation):
    def __init__(self, folder, role, *, environment):
        folder.mkdir()
        super().__init__(folder)
        self.role = role
        self.environment |= keys.environment_for(role, environment)

    def start(self):
        self.launch("run", self.role)
        return self

    def has_ended(self):
        return self.supervisors[-1].poll() is not None

    def is_up(self):
        if len(self.processes()) < PROCESSES_OF[self.role]:
            return False
        with suppress(httpx.TransportError):
            return self.role != "web" or self._http.get(f"{self.url}/healthz").is_success
        return False


class Balancer(httpx.HTTPTransport):
    """Sends each request to the next web host, and to the one after when that is not listening."""

    def __init__(self, webs):
        super().__init__(verify=False)
        self.turns = itertools.cycle(itertools.permutations(webs))

    def handle_request(self, request):
        first, second = next(self.turns)
        try:
            return self._send(request, first)
        except httpx.ConnectError:
            return self._send(request, second)

    def _send(self, request, web):
        request.url = request.url.copy_with(port=web.port)
        return super().handle_request(request)


class Hosts:
    """Two of `web`, two of `executor` and the simulator. This process joins them, to open shops and to watch."""

    def __init__(self, folder, *, database_url, environment):
        folder = Path(folder)
        self.simulator = Host(folder / "simulator", "simulator", environment={})
        self.shared = environment | {keys.variable(name): key.hex() for name, key in keys.generate().items()}
        self.shared |= {"DATABASE_URL": database_url, "TILLGUARD_SIMULATOR_URL": self.simulator.simulator_url}
        self.webs, self.executors = (
            [Host(folder / f"{role}-{number}", role, environment=self.shared) for number in (1, 2)]
            for role in ("web", "executor")
        )
        self.all = [*self.executors, *self.webs, self.simulator]
        for host in self.all:
            host.environment["TILLGUARD_PUBLIC_URL"] = self.webs[0].url

    @property
    def output(self):
        return "\n".join(f"{host.folder.name}:\n{host.output[-4000:]}" for host in self.all)

    def start(self):
        """All at once on an empty database: the webs race to migrate it, and the executors must wait for that."""
        for host in self.all:
            host.start()
        os.environ.update(self.webs[0].environment, TILLGUARD_DATA_DIR=str(self.webs[0].data_dir))
        start_django()
        self.wait_until_up()
        return self

    def wait_until_up(self):
        def given_up():
            return [host.folder.name for host in self.all if host.has_ended()]

        eventually(lambda: given_up() or all(host.is_up() for host in self.all), within=300)
        assert not given_up(), f"{given_up()} gave up."

    def stop(self):
        for host in self.all:
            host.stop()

    def api(self, token):
        return Api(self.webs[0].url, token, transport=Balancer(self.webs))

    def paypal(self, shop):
        return self.simulator.paypal(shop)
