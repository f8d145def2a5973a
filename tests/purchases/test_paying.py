"""The wallet, its holder's approval at PayPal, and undoing a purchase."""

import pytest
from django.utils import timezone

from approvals.models import Action
from merchants.agents import revoke_agent
from merchants.models import Shop
from tests.cast import codes
from tests.factories import SETUP
from tests.pages.visitor import Visitor
from tests.purchases.buying import MANDATE, SUPPLIER, buy, charged, holder_approves, item, link_wallet, order_of, used
from tests.workers import work

LARGE = item(unit_amount="68.00")


def test_the_holder_alone_gets_the_link_and_their_approval_captures_that_order(shop, buyer, clock):
    purchase = buy(buyer, LARGE)
    order_id = order_of(shop, purchase)
    buyer.configure(sees_third_party=True)

    for_the_agent = [
        *(buyer.get(path) for path in ("actions", "feed", f"actions/{purchase['id']}/approval-link")),
        *(buyer.post(f"tools/{name}", {}) for name in ("list_orders", "list_transactions")),
        buyer.post("tools/find_payments", {"query": "toner"}),
    ]
    assert not any(order_id in one.content.decode() for one in for_the_agent)
    link = shop.owner.get(f"actions/{purchase['id']}/approval-link").json()["approval_url"]
    assert link in [one.attributes["href"] for one in Visitor(shop.owner).card(purchase).all("a")]
    (its_own, _) = shop.manager.get("actions").json()["results"]
    pages = (f"actions/{purchase['id']}", f"actions/{its_own['id']}", f"records/checkouts/{order_id}")
    assert not any("checkoutnow" in Visitor(shop.manager).opens(one).response.content.decode() for one in pages)
    assert "checkoutnow" not in shop.manager.get("actions").content.decode()
    assert shop.manager.get(f"actions/{purchase['id']}/approval-link").status_code == 404
    assert "An agent asks to pay $68.00 from your wallet. You can approve it at PayPal." in shop.owner.news()
    assert (buyer.sees(purchase)["state"], charged(shop)) == ("pending_approval", [])

    holder_approves(shop, order_id)

    done = buyer.sees(purchase)
    assert (done["state"], done["paypal_id"], charged(shop), used(buyer)) == ("succeeded", order_id, ["68.00"], "68.00")
    assert [one["tool"] for one in shop.owner.get("actions").json()["results"]] == ["create_order", "request_purchase"]
    assert [entry.actor["id"] for entry in shop.log("action.approved")] == [str(shop.owner.member.pk)]


def test_an_approval_at_paypal_counts_no_further_than_its_holders_would(shop, buyer, clock, monkeypatch):
    monkeypatch.setattr("approvals.reading.sleep", lambda seconds: work())
    by_a_stranger, on_the_page, rejected, cancelled = (buy(buyer, LARGE) for _ in range(4))
    orders = [order_of(shop, one) for one in (by_a_stranger, on_the_page, rejected, cancelled)]
    assert buyer.post("tools/get_order", {"order_id": orders[0]}).status_code == 404

    holder_approves(shop, orders[0], payer_email="stranger@example.com")
    shop.manager.does("approve", on_the_page)
    shop.manager.does("reject", rejected, reason="No.")
    buyer.does("cancel", cancelled)
    work()
    for order_id in orders[1:]:
        holder_approves(shop, order_id)
    assert all("other_app" in codes(shop.owner.propose("pay_order", order_id=one)) for one in orders)
    assert (buyer.sees(by_a_stranger)["state"], charged(shop)) == ("pending_approval", ["68.00"])
    assert "another PayPal account than the wallet's" in Visitor(shop.owner).card(by_a_stranger).text

    policy = shop.owner.get("policy").json()["yaml"]
    allowing = "when: {tool: request_purchase}\n    then: allow"
    two = "when: {tool: request_purchase}\n    then: needs_approval\n    approvers: {count: 2}"
    shop.owner.set_policy(policy.replace(allowing, two))
    needs_two, run_by_the_holder = buy(buyer), buy(buyer)
    holder_approves(shop, order_of(shop, needs_two))
    assert (buyer.sees(needs_two)["state"], charged(shop)) == ("pending_approval", ["68.00"])
    shop.manager.does("approve", needs_two)
    work()
    assert charged(shop) == ["68.00", "24.00"]

    # Whoever runs the agent counts as its requester, at PayPal too.
    order_id = order_of(shop, run_by_the_holder)
    buyer.configure(run_by=shop.owner)
    shop.manager.does("approve", run_by_the_holder)
    holder_approves(shop, order_id)
    assert (buyer.sees(run_by_the_holder)["state"], charged(shop)) == ("pending_approval", ["68.00", "24.00"])


def test_an_approval_at_paypal_pays_nothing_that_is_frozen_expired_or_revoked(shop, buyer, clock):
    frozen, expired = buy(buyer, LARGE), buy(buyer, LARGE)
    gone = shop.enlist("Gone", MANDATE)
    revoked = buy(gone, LARGE)
    orders = [order_of(shop, one) for one in (frozen, expired, revoked)]

    Shop.objects.update(is_frozen=True)
    holder_approves(shop, orders[0])
    assert (buyer.sees(frozen)["state"], codes(buy(buyer))[0], charged(shop)) == ("pending_approval", "frozen", [])
    Shop.objects.update(is_frozen=False)
    clock.jump(seconds=61)
    work()
    assert buyer.sees(frozen)["paypal_id"] == orders[0]

    with shop.scope():
        revoke_agent(agent=gone.agent, actor=SETUP)
        Action.objects.filter(pk=expired["id"]).update(expires_at=timezone.now())
    for order_id in orders[1:]:
        holder_approves(shop, order_id)
    assert shop.owner.sees(revoked)["state"] in {"denied", "cancelled"}
    assert (shop.manager.tries("approve", expired).status_code, charged(shop)) == (409, ["68.00"])


def test_undo_refunds_the_wallet_and_the_budget_returns_only_when_paypal_confirms(shop, buyer, clock):
    purchase, clerk = buy(buyer), Visitor(shop.clerk)
    assert shop.clerk.tries("undo", purchase).status_code == 409
    work()
    shop.paypal.arm("refund", "pending")
    form = clerk.card(purchase).one("form", class_="undo")

    assert buyer.tries("undo", purchase).status_code == 403
    assert "Refund $24.00" in clerk.submits(form).one("article").text
    work()
    refund = shop.manager.does("undo", purchase)
    assert (refund["state"], used(buyer), buyer.sees(purchase)["state"]) == ("submitted", "24.00", "succeeded")

    shop.paypal.post(f"refunds/{refund['paypal_id']}/settle", outcome="complete")
    clock.run(5)
    assert (used(buyer), buyer.sees(purchase)["state"], shop.paypal.refunded()) == ("0.00", "reversed", ["24.00"])
    assert "Undone: PayPal refunded the wallet" in clerk.card(purchase).text
    assert not Visitor(shop.manager).opens("attention").all("article")


def test_undo_cancels_a_payout_only_while_it_is_unclaimed(shop, buyer, clock):
    paid = buy(buyer, item(unit_amount="10.00"), supplier=SUPPLIER)
    clock.run(2)
    shop.paypal.set_receiver(SUPPLIER, "unregistered")
    unclaimed, manager = buy(buyer, supplier=SUPPLIER), Visitor(shop.manager)
    clock.run(2)

    assert (shop.manager.tries("undo", paid).status_code, manager.card(paid).all("form", class_="undo")) == (409, [])
    manager.submits(manager.card(unclaimed).one("form", class_="undo"))
    assert used(buyer) == "34.00"
    clock.run(2)
    assert (used(buyer), shop.paypal.paid_out()) == ("10.00", [(SUPPLIER, "10.00")])
    assert "Undone: PayPal returned the payout" in manager.card(unclaimed).text
    assert not manager.opens("attention").all("article")


def test_an_unlinked_wallet_pays_for_nothing_and_is_deleted_at_paypal(shop, buyer, clock):
    owner, queued = Visitor(shop.owner), buy(buyer)
    page = owner.opens("wallet")
    assert "wallet@example.com" in page.text
    assert Visitor(shop.manager).opens("wallet").status == 403
    assert Visitor(shop.manager).submits(page.one("form", id="unlink")).status == 403
    assert owner.submits(page.one("form", id="describe"), category="not one, word").status == 400
    assert owner.submits(page.one("form", id="describe"), wallet="").status == 400

    owner.submits(page.one("form", id="unlink"))
    work()
    assert (codes(buyer.sees(queued)), charged(shop)) == (["wallet"], [])
    assert len(shop.paypal.effects("delete_payment_token")) == 1

    shop.paypal.arm("create_setup_token", "status", status=403)
    owner.submits(owner.opens("wallet").one("form", id="describe"))
    work()
    assert "The wallet was not linked." in owner.opens("wallet").text
    link_wallet(shop, clock, "Travel")
    assert "outside_mandate" in codes(buy(buyer))
    owner.submits(owner.opens("wallet").one("form", id="describe"), category="office")
    assert buy(buyer)["state"] == "queued"


@pytest.mark.parametrize(
    ("fault", "state", "spent"), [("declined", "failed", "0.00"), ("pending", "submitted", "24.00")]
)
def test_a_completed_order_is_not_yet_a_paid_one(shop, buyer, fault, state, spent):
    shop.paypal.arm("create_order", fault)
    purchase = buy(buyer)
    work()
    assert (buyer.sees(purchase)["state"], used(buyer)) == (state, spent)
