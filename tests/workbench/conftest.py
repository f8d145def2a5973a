import pytest

from merchants.roles import Role
from tests.workbench.editing import Editing


@pytest.fixture
def owner(candles):
    return Editing(candles.owner)


@pytest.fixture
def partner(candles):
    return Editing(candles.hire(Role.OWNER))
