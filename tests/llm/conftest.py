import pytest

from tests.scripted_model import ScriptedModel


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model
