import pytest

from tests.e2e.browser import browser  # noqa: F401
from tests.e2e.installation import Installation, own_database


@pytest.fixture
def installation(tmp_path):
    """Not started."""
    with own_database() as database_url, Installation(tmp_path, database_url=database_url) as made:
        yield made


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with (
        own_database() as database_url,
        Installation(tmp_path_factory.mktemp("demo"), database_url=database_url) as made,
    ):
        yield made.start()
