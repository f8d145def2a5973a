"""An owner's pages for agents and teams."""

import json
from copy import copy

import pytest

from merchants.models import Agent, Team
from tests.agents.test_mandates import SUPPORT
from tests.pages.visitor import Visitor
from tests.workers import work

HOSTILE = "<script>x</script> مشترٍ"


@pytest.fixture
def owner(candles):
    return Visitor(candles.owner)


def main_form(page):
    return page.one("main").one("form")


def test_an_owner_makes_a_team_and_an_agent_sees_its_token_once_and_watches_its_budgets(candles, owner):
    team_form = main_form(owner.opens("agents/teams/new"))
    assert owner.submits(team_form, name="Help", budget="80.001", currency="USD", period="week").status == 400
    owner.submits(team_form, name="Help", budget="٨٠", currency="USD", period="week")
    with candles.scope():
        typed = {"name": HOSTILE, "mandate": "support", "team": Team.objects.get().pk, "sees_third_party": ""}

    made = owner.submits(main_form(owner.opens("agents/new")), **typed)
    again = owner.submits(main_form(owner.opens("agents/new")), **typed)

    bot = copy(candles.clerk)
    bot.token = made.one(id="token").text
    assert json.loads(made.all("pre")[1].raw_text)["mcpServers"]["tillguard"]["env"]["TILLGUARD_TOKEN"] == bot.token
    assert (again.status, again.one(class_="problem").text) == (400, "Another agent has this name.")
    bot.refund(candles.sale(), "20.00")
    work()
    page = Visitor(candles.clerk).opens(f"agents/{bot.get('me').json()['id']}")
    assert page.one("h1").text == HOSTILE
    assert [one.text for one in page.one(id="budgets").all("strong")] == [
        "$80.00 left of $100.00",
        "$60.00 left of $80.00",
    ]
    assert "$20.00" in page.one(id="activity").text
    assert "bearer token" in page.text
    assert bot.token not in page.raw_text


def test_a_manager_pauses_an_agent_and_only_an_owner_lets_its_money_move_again(candles, owner):
    bot, manager, sales = candles.enlist(mandate=SUPPORT), Visitor(candles.manager), [candles.sale(), candles.sale()]
    queued, waiting, path = bot.refund(sales[0], "5.00"), bot.refund(sales[1], "30.00"), f"agents/{bot.agent.pk}"

    manager.submits(main_form(manager.opens(path)))
    work()

    assert bot.get("actions").json()["error"]["code"] == "paused"
    assert [candles.manager.tries(*how).status_code for how in (("release", queued), ("approve", waiting))] == [409] * 2
    resume = main_form(owner.opens(path))
    assert manager.submits(resume).status == 403
    owner.submits(resume)
    work()
    assert candles.paypal.refunded() == []
    candles.manager.does("release", queued)
    work()
    assert candles.paypal.refunded() == ["5.00"]


def test_rotating_ends_the_old_token_and_revoking_cancels_what_is_unsent(candles, owner):
    bot, sales = candles.enlist(mandate=SUPPORT), [candles.sale(), candles.sale()]
    asked = [bot.refund(sales[0], "5.00"), bot.refund(sales[1], "30.00")]
    page = owner.opens(f"agents/{bot.agent.pk}/settings")

    owner.submits(page.one(id="save"), run_by=candles.clerk.member.pk)
    new_token = owner.submits(page.one(id="rotate")).one(id="token").text

    with candles.scope():
        assert (Agent.objects.get().run_by, Agent.objects.get().sees_third_party) == (candles.clerk.member, False)
    assert bot.get("me").status_code == 401
    bot.token = new_token
    assert bot.sees(asked[0])["state"] == "queued"
    owner.submits(page.one(id="revoke"))
    work()
    assert [candles.owner.sees(one)["state"] for one in asked] == ["cancelled", "cancelled"]
    assert candles.paypal.refunded() == []
    assert (bot.get("me").status_code, owner.submits(page.one(id="rotate")).status) == (401, 409)
