import pytest

from paypal_gateway import client
from paypal_gateway.models import Environment
from paypal_gateway.simulator.server import Simulator


@pytest.fixture(autouse=True)
def _no_webhooks(settings):
    """An address that PayPal cannot reach, so that every connection is polled."""
    settings.PUBLIC_URL = "https://till.internal"


@pytest.fixture
def paypal(simulator_url, tmp_path, monkeypatch):
    """Two more simulators, in the places of PayPal's sandbox and live hosts, with no proxy in between."""
    direct = client.http(Environment.SIMULATOR)
    monkeypatch.setattr(client, "http", lambda environment: direct)
    with Simulator(store=tmp_path / "sandbox", port=0) as sandbox, Simulator(store=tmp_path / "live", port=0) as live:
        hosts = {"sandbox": sandbox.url, "live": live.url}
        monkeypatch.setattr(client, "_HOSTS", hosts)
        yield hosts
