from datetime import timedelta

import pytest

from tests.pages.visitor import Visitor
from tests.workers import work


@pytest.fixture
def clerk(candles):
    return Visitor(candles.clerk)


@pytest.fixture
def manager(candles):
    return Visitor(candles.manager)


@pytest.fixture
def owner(candles):
    return Visitor(candles.owner)


@pytest.fixture
def look_ups_are_instant(monkeypatch):
    """The workers work while a page waits for a look-up."""
    monkeypatch.setattr("approvals.reading.sleep", lambda seconds: work())
    monkeypatch.setattr("approvals.reading.LOOK_UP_PATIENCE", timedelta(minutes=1))
