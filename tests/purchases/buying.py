"""A shop with a wallet and a supplier, and agents who buy there."""

from urllib.parse import parse_qs, urlsplit

from django.utils import timezone

from merchants.payees import list_payee
from paypal_gateway.models import Order
from paypal_gateway.sync.watching import read_soon
from tests.factories import SETUP
from tests.pages.visitor import Visitor
from tests.workers import work

SUPPLIER = "paper@example.com"
TONER = "Order toner for the printer"
MANDATE = """
version: 1
currencies: [USD]
rules:
  - {id: no-gift-cards, when: {tool: request_purchase, looks_like: gift_card}, then: deny}
  - {id: ask-first, when: {tool: request_purchase, category: office, amount: {over: 50 USD}}, then: needs_approval}
  - {id: office, when: {tool: request_purchase, category: office}, then: allow}
limits:
  - {id: weekly, when: {tool: request_purchase}, window: 7d, max: 400 USD, then: deny}
"""


def item(name="Black toner cartridge", unit_amount="24.00", quantity=1, **more):
    return {"name": name, "quantity": quantity, "unit_amount": unit_amount, **more}


def terms(*items, instruction=TONER, **more):
    return {"instruction": instruction, "currency": "USD", "items": list(items or [item()])} | more


def buy(agent, *items, **more):
    return agent.propose("request_purchase", **terms(*items, **more))


def used(agent):
    return agent.get("budgets").json()["results"][0]["used"]


def charged(shop):
    return [row["amount"] for row in shop.paypal.ledger("capture")]


def link_wallet(shop, clock, category="office"):
    """As its owner does: on the page, then at PayPal."""
    owner = Visitor(shop.owner)
    owner.submits(owner.opens("wallet").one("form", id="describe"), category=category)
    work()
    link = owner.opens("wallet").one("a", id="agree").attributes["href"]
    shop.paypal.post(f"setup-tokens/{parse_qs(urlsplit(link).query)['approval_session_id'][0]}/approve")
    clock.run(3)
    return owner


def list_supplier(shop):
    with shop.scope():
        list_payee(
            shop=shop.shop, name="Paper Mill", address=SUPPLIER, category="office", at=timezone.now(), actor=SETUP
        )


def order_of(shop, purchase):
    work()
    return shop.owner.get(f"actions/{purchase['id']}/approval-link").json()["order_id"]


def holder_approves(shop, order_id, settle=True, **buyer):
    """No webhook reaches a test's shop, so the order is read as one would have it read."""
    shop.paypal.post(f"orders/{order_id}/approve", **buyer)
    with shop.scope():
        read_soon(shop.connection, Order, order_id)
    if settle:
        work()
