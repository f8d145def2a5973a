import pytest

from tests.agent.chatting import CAPTURE, Chat


@pytest.fixture
def chat(candles, clock):
    candles.sale("250.00", capture_id=CAPTURE, payer_name="Joan Ferris", invoice_id="WC-1042")
    return Chat(candles.clerk, clock)
