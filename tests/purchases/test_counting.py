"""What counts against a budget, a task and an invoice, and what a denial says."""

from django.db import connection

from approvals.catalogue.purchases import firewall
from merchants.agents import pause_agent
from tests.cast import codes
from tests.factories import SETUP
from tests.pages.visitor import Visitor
from tests.purchases.buying import SUPPLIER, buy, charged, holder_approves, item, order_of, terms, used
from tests.workers import work

ONE_BUDGET = """
version: 1
currencies: [USD]
rules:
  - {id: ask-first, when: {amount: {over: 50 USD}}, then: needs_approval}
  - {id: small, when: {}, then: allow}
limits:
  - {id: everything, when: {}, window: 7d, max: 100 USD, then: deny}
"""


def test_what_the_system_asks_for_in_an_agents_name_uses_none_of_its_budget(shop):
    agent = shop.enlist("Buyer", ONE_BUDGET)
    shop.owner.extend_policy("  - {id: agents, when: {asked_by: agent}, window: 7d, max: 100 USD, then: deny}")
    purchase = buy(agent, item(unit_amount="68.00"))
    order_id = order_of(shop, purchase)
    assert used(agent) == "0.00"
    holder_approves(shop, order_id)
    assert (charged(shop), used(agent)) == (["68.00"], "68.00")

    checkout = agent.propose("create_order", amount="10.00", currency="USD", description="A candle")
    work()
    holder_approves(shop, agent.sees(checkout)["paypal_id"])
    assert (charged(shop), used(agent)) == (["68.00", "10.00"], "78.00")


def test_a_wallet_purchase_is_a_sale_of_the_shops_and_undoing_it_is_a_refund(shop, buyer):
    def totals():
        answers = (shop.owner.post("tools/get_totals", {"kind": kind}) for kind in ("sales", "refunds", "payouts"))
        return [[one["amount"] for one in answer.json()["completed"]] for answer in answers]

    purchase = buy(buyer)
    work()
    assert totals() == [["24.00"], [], []]
    shop.owner.tries("undo", purchase)
    work()
    assert totals() == [["24.00"], ["24.00"], []]


def test_a_task_stays_used_when_its_payout_is_undone(shop, buyer, clock):
    owner = Visitor(shop.owner)
    owner.submits(owner.opens(f"agents/{buyer.member.pk}/tasks").one("form", id="issue"), instruction="Order toner")
    (task,) = buyer.get("tasks").json()["results"]
    shop.paypal.set_receiver(SUPPLIER, "unregistered")
    purchase = buy(buyer, supplier=SUPPLIER, task_id=task["id"])
    clock.run(2)
    assert shop.owner.tries("undo", purchase).status_code == 201
    clock.run(2)

    assert (buyer.sees(purchase)["state"], used(buyer)) == ("failed", "0.00")
    again = buy(buyer, supplier=SUPPLIER, task_id=task["id"])
    assert (again["state"], buyer.get("tasks").json()["results"]) == ("denied", [])


def test_an_invoice_is_paid_once_however_it_is_spelt_and_the_denial_reads_plainly(shop, buyer, clock):
    ways = [{}, {"supplier": SUPPLIER}]
    for way in ways:
        buy(buyer, invoice_ref="2027-14", **way)
    repeats = [buy(buyer, invoice_ref="202714", **way) for way in ways]
    clock.run(2)

    assert (charged(shop), shop.paypal.paid_out()) == (["24.00"], [(SUPPLIER, "24.00")])
    assert [codes(one) for one in repeats] == [["paid_before", "purchase", "office"]] * 2
    why, *overruled = (reason["message"] for reason in repeats[1]["reasons"])
    assert why.endswith("If more of it is owed, a person has to pay that.")
    assert overruled[0] == "Overruled by a stricter reason: The rule purchase allows this."
    trial = {"tool": "request_purchase", "arguments": terms(invoice_ref="202714")}
    assert buyer.post("dry-run", trial).json()["reasons"] == repeats[0]["reasons"]


def test_texts_are_scanned_once_and_never_while_the_shop_is_locked(shop, buyer, monkeypatch):
    scan, depths, outside = firewall.scan, [], len(connection.atomic_blocks)
    monkeypatch.setattr(firewall, "scan", lambda text: depths.append(len(connection.atomic_blocks)) or scan(text))
    waiting = [buy(buyer, item(unit_amount="60.00"), context=[f"Page {n}.{m}" for m in range(20)]) for n in range(7)]
    scanned = len(depths)
    shop.manager.does("approve", waiting[0])
    work()

    assert (set(depths), len(depths), charged(shop)) == ({outside}, scanned, ["60.00"])
    # One character that stands for eighteen.
    for wrong in (terms(context=["\ufdfa" * 6000]), terms(item("\ufdfa" * 20))):
        assert buyer.post("dry-run", {"tool": "request_purchase", "arguments": wrong}).status_code == 400


def test_a_cart_that_did_not_match_is_not_shown_as_passed_once_something_else_stops_it(shop, buyer):
    printer = shop.manager.does("approve", buy(buyer, item("Laser printer", "35.00")))
    shop.owner.extend_policy("tools_off: [request_purchase]")
    work()
    card = Visitor(shop.manager).card(printer).text
    assert (charged(shop), "Intent: Passed" in card, "switched" in card) == ([], False, True)


def test_an_approval_at_paypal_waits_while_its_agent_is_paused(shop, buyer, clock):
    order_id = order_of(shop, buy(buyer, item(unit_amount="68.00")))
    for is_paused, paid in ((True, []), (False, ["68.00"])):
        with shop.scope():
            pause_agent(agent=buyer.agent, is_paused=is_paused, actor=SETUP)
        if is_paused:
            holder_approves(shop, order_id)
        clock.jump(seconds=61)
        work()
        assert charged(shop) == paid
