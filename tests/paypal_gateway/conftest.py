import httpx
import pytest

from tests.cast import Cast
from tests.paypal_gateway.support import Gateway, Network, Postman, start_sync
from tests.workers import as_role


@pytest.fixture(autouse=True)
def network(monkeypatch):
    network = Network(httpx.HTTPTransport.handle_request)
    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", lambda *sent: network.carry(*sent))
    yield network
    assert not network.escapes


@pytest.fixture(autouse=True)
def _no_public_address(settings):
    """The simulator delivers only to loopback, so a shop is only polled unless its test opens a server."""
    settings.PUBLIC_URL = "https://shop.example"


@pytest.fixture
def polled(candles):
    return start_sync(candles)


@pytest.fixture
def hooked(live_server, transactional_db, simulator_url, errors_logged, settings):
    """A shop that the simulator posts its events to, over real HTTP."""
    settings.PUBLIC_URL = live_server.url
    return start_sync(Cast(simulator_url, "candles"))


@pytest.fixture
def postman(hooked, simulator_url, tmp_path):
    postman = Postman(hooked, simulator_url, tmp_path / "simulator.sqlite3")
    yield postman
    postman.close()


@pytest.fixture
def gateway(candles, network):
    gateway = Gateway(candles, network)
    with candles.scope(), as_role("executor"):
        yield gateway
    gateway.check_requests()


@pytest.fixture
def without_events(network):
    network.edit("/v1/notifications/webhooks-events", lambda page: page.update(events=[], links=[]))
