"""Simultaneous purchases, each on its own database connection."""

import pytest

from merchants.agents import save_team
from merchants.models import Team
from merchants.money import Money
from tests.approvals.test_races import at_once
from tests.cast import tally
from tests.factories import SETUP
from tests.purchases.buying import MANDATE, SUPPLIER, buy, charged, item


@pytest.mark.django_db(transaction=True)
def test_of_twenty_purchases_by_three_agents_who_share_a_budget_exactly_eight_run(shop, clock):
    with shop.scope():
        budget = {"budget": Money.parse("80", "USD"), "period": Team.Period.WEEK}
        team = save_team(shop=shop.shop, team=None, name="Buyers", actor=SETUP, **budget)
    agents = [shop.enlist(f"Buyer {number}", MANDATE).configure(team=team) for number in range(3)]

    def ask(number):
        return buy(agents[number % 3], item(unit_amount="10.00"), **({"supplier": SUPPLIER} if number % 2 else {}))

    asked = at_once(ask, range(20))
    clock.run(2)

    assert tally(asked) == {"queued": 8, "denied": 12}
    assert [*charged(shop), *(amount for _, amount in shop.paypal.paid_out())] == ["10.00"] * 8
