import pytest

from paypal_gateway.client import PayPal


@pytest.fixture
def just_before_sending(monkeypatch):
    """Have something happen once, between the executor's last check and its request."""

    def arrange(happening):
        send, pending = PayPal.send, [happening]

        def send_afterwards(*args, **kwargs):
            while pending:
                pending.pop()()
            return send(*args, **kwargs)

        monkeypatch.setattr(PayPal, "send", send_afterwards)

    return arrange


@pytest.fixture
def capture_id(candles):
    return candles.sale(custom_id="1042")


@pytest.fixture
def refund(candles, capture_id):
    """Queued, and not yet picked up."""
    return candles.clerk.refund(capture_id, "30.00")
