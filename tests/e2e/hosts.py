"""Roles as they run on hosts of their own: each with its own folder and only its own keys, around one PostgreSQL."""

import itertools
from contextlib import suppress
from pathlib import Path

import httpx

from config import keys
from config.processes import supervisor
from config.processes.programs import command
from tests.e2e.installation import Api, Installation, eventually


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
        with suppress(httpx.TransportError):
            return self._http.get(f"{self.url}/healthz").is_success
        return False


class Balancer(httpx.HTTPTransport):
    """Sends each request to the next web host, up or not."""

    def __init__(self, webs):
        super().__init__(verify=False)
        self.ports = itertools.cycle([web.port for web in webs])

    def handle_request(self, request):
        request.url = request.url.copy_with(port=next(self.ports))
        return super().handle_request(request)


class Hosts:
    """Two of `web`, two of `executor` and the simulator, with the sample shops."""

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
        """The executors start before there are tables, and must wait for them."""
        for host in (self.simulator, *self.executors):
            host.start()
        self._add_sample_shops()
        for web in self.webs:
            web.start()
        eventually(lambda: all(web.is_up() or web.has_ended() for web in self.webs), within=180)
        assert not any(host.has_ended() for host in self.all)
        return self

    def stop(self):
        for host in self.all:
            host.stop()

    def api(self, role, shop):
        web = self.webs[0]
        return Api(web.url, web.token(role, shop), transport=Balancer(self.webs))

    def paypal(self, shop):
        return self.simulator.paypal(shop)

    def _add_sample_shops(self):
        """Only `tillguard demo` adds them, and this is its first step."""
        web = self.webs[0]
        environment = web.environment | {"TILLGUARD_DEMO": "1", "TILLGUARD_DATA_DIR": str(web.data_dir)}
        process = supervisor.spawn(command("prepare", self.simulator.simulator_url, "all"), environment)
        try:
            assert process.wait(180) == 0
        finally:
            supervisor.kill_group(process)
