import pytest

from config.model_settings import ModelSettings
from tests.agent.chatting import CAPTURE, Chat
from tests.scripted_model import ScriptedModel, says


@pytest.fixture
def chat(candles, clock):
    candles.sale("250.00", capture_id=CAPTURE, payer_name="Joan Ferris", invoice_id="WC-1042")
    return Chat(candles.clerk, clock)


@pytest.fixture
def model(settings):
    with ScriptedModel() as scripted:
        scripted.respond = says("That is all.")
        settings.LLM = ModelSettings(model="scripted", base_url=scripted.url)
        yield scripted
