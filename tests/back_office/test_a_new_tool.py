"""A tool that is only declared works through the API, the form and a model's turn."""

import re

import pytest

from approvals import catalogue
from approvals.catalogue.arguments import WriteArguments, personal
from approvals.catalogue.base import Assessment, Line, LocalTool
from merchants.models import Shop
from merchants.wording import Phrase
from tests.agent.chatting import Chat
from tests.scripted_model import calls
from tests.workers import work


class Name(WriteArguments):
    name: str = personal("The new name.", max_length=100)


class RenameShop(LocalTool[Name]):
    name = "rename_shop"
    description = "Rename the shop."
    arguments = Name

    def sentence(self, arguments):
        return Phrase("unreadable")()

    def assess(self, action, arguments):
        return Assessment(lines=[Line()])

    def apply(self, action, arguments):
        Shop.objects.filter(pk=action.shop_id).update(name=arguments.name)
        return {}


@pytest.fixture
def declared(monkeypatch):
    for registry in (catalogue.TOOLS, catalogue.WRITE_TOOLS):
        monkeypatch.setitem(registry, RenameShop.name, RenameShop())


def name_after_work():
    work()
    return Shop.objects.get().name


def test_it_needs_a_rule_and_nothing_else(declared, candles, model, clock):
    assert candles.clerk.propose("rename_shop", name="Unruled")["state"] == "denied"
    candles.owner.set_policy("{version: 1, currencies: [USD], rules: [{id: all, when: {}, then: allow}]}")

    candles.clerk.propose("rename_shop", name="By the API")
    assert name_after_work() == "By the API"

    browser, path = candles.clerk.browser(), "/s/candles/ask/rename_shop"
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', browser.get(path).text))
    browser.post(path, hidden | {"name": "By the form"})
    assert name_after_work() == "By the form"

    model.script(calls(("rename_shop", {"name": "Wicks"})))
    (action,) = Chat(candles.clerk, clock).say("Call the shop Wicks")["actions"]
    candles.clerk.does("confirm", action)
    assert name_after_work() == "Wicks"
