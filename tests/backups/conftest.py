import pytest

from tests.backups.hosting import Host
from tests.cast import Cast


@pytest.fixture
def candles(transactional_db, simulator_url, errors_logged):
    """Committed, since the databases' own tools read it."""
    return Cast(simulator_url, "candles")


@pytest.fixture
def host(transactional_db, tmp_path, monkeypatch, settings):
    return Host(tmp_path, monkeypatch, settings)
