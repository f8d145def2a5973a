"""A model's score of a cart can make a purchase wait, and can do nothing else."""

import json

import pytest

from agent.model.cart_score import score_cart
from agent.model.preferences import set_mode
from agent.models import Mode
from approvals.models import CartScore
from tests.cast import codes
from tests.scripted_model import fails, says
from tests.workers import work

OPEN = """
version: 1
currencies: [USD]
rules:
  - {id: buy, when: {tool: request_purchase}, then: allow}
"""
TONER, PRINTER = "HP 26A toner cartridge", "HP LaserJet printer"


@pytest.fixture
def buy(candles):
    candles.owner.set_policy(OPEN)
    bot = candles.enlist("Buyer", OPEN)

    def purchase(name):
        action = bot.propose(
            "request_purchase",
            instruction="Order toner for the printer",
            currency="USD",
            supplier="sales@supplier.example",
            items=[{"name": name, "quantity": 1, "unit_amount": "35.00"}],
        )
        work()
        with candles.scope():
            return candles.owner.sees(action), CartScore.objects.get(action=action["id"]).score

    return purchase


def test_a_low_score_tightens_and_a_high_one_loosens_nothing(candles, buy, model):
    model.script(says('{"score": 10}'), says('{"score": 100}'), says('```json\n{"score": 95}\n```'))

    (doubted, low), (printer, high), (toner, fine) = buy(TONER), buy(PRINTER), buy(TONER)

    assert (low, high, fine) == (10, 100, 95)
    assert (doubted["state"], printer["state"]) == ("pending_approval", "pending_approval")
    assert "intent_score" in codes(doubted)
    assert "intent" in codes(printer)
    assert toner["state"] in ("submitted", "succeeded")
    assert not any(request.get("tools") for request in model.requests)
    assert PRINTER in json.dumps(model.requests[1])
    with candles.scope():
        score_cart(candles.shop, doubted["id"])
    assert len(model.requests) == len(candles.log("purchase.scored")) == 3


def test_a_broken_model_leaves_the_verdict_to_the_code(buy, model):
    def buy_with(answer, name):
        model.respond, calls_before = answer, len(model.requests)
        action, score = buy(name)
        assert (score, len(model.requests) > calls_before) == (None, True)
        return action

    printer = buy_with(says('{"score": 101}'), PRINTER)
    toner = buy_with(says("Looks fine!"), TONER)
    again = buy_with(fails(500), PRINTER)

    assert (printer["state"], again["state"]) == ("pending_approval", "pending_approval")
    assert toner["state"] in ("submitted", "succeeded")


def test_a_shop_that_turned_the_model_off_sends_it_nothing(candles, buy, model):
    with candles.scope():
        set_mode(member=candles.owner.member, mode=Mode.BUILT_IN)

    printer, score = buy(PRINTER)

    assert (printer["state"], score, model.requests) == ("pending_approval", None, [])
