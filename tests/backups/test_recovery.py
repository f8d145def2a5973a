"""A restored database is behind PayPal. The ledger must show nothing twice."""

import json
from datetime import timedelta
from uuid import uuid4

import pytest
from click.testing import CliRunner
from django.utils import timezone

from approvals.models import Action
from config.cli import main
from merchants.agents import pause_agent
from merchants.money import Money
from paypal_gateway import writes
from paypal_gateway.client import PayPal
from paypal_gateway.models import Connection, Cursor, Feed
from tests.back_office.payouts import ANYTHING_GOES, COURIER, DESIGNER, HOSTING, item, pay, with_payees
from tests.backups.hosting import catch_up, is_frozen, lift
from tests.cast import codes
from tests.factories import SETUP
from tests.pages.visitor import Visitor
from tests.purchases import buying
from tests.workers import as_role, work

POLICY = """
version: 1
currencies: [USD]
rules:
  - {id: large, when: {tool: [create_refund, create_payout], amount: {over: 50 USD}}, then: needs_approval}
  - {id: rest, when: {}, then: allow}
limits:
  - {id: refunds, when: {effect: refund}, per: requester, window: 24h, max: 300 USD, then: deny}
"""


def state(shop, action):
    with shop.scope():
        return Action.objects.values_list("state", flat=True).get(pk=action["id"])


def push_through(shop, clock, *actions):
    """Whatever they wait for, people give it."""
    for _ in range(4):
        for action in actions:
            if operation := {"pending_approval": "approve", "awaiting_release": "release"}.get(state(shop, action)):
                shop.owner.does(operation, action)
        work()
        if {state(shop, action) for action in actions} == {"succeeded"}:
            break
        clock.jump(seconds=2)
    work()
    return [state(shop, action) for action in actions]


def money_moved(shop):
    return sorted((row["kind"], row["amount"]) for row in shop.paypal.ledger())


@pytest.mark.parametrize("gap", [{"minutes": 10}, {"days": 31}], ids=["keys_hold", "keys_forgotten"])
def test_nothing_is_paid_twice_after_a_restore(candles, host, clock, gap):
    shop, clerk = with_payees(candles), candles.clerk
    buying.link_wallet(shop, clock)
    shop.owner.set_policy(POLICY)
    buyer, (first, second, third) = shop.enlist("Buyer", buying.MANDATE), [shop.sale() for _ in range(3)]
    paid_in_the_gap = [
        clerk.refund(first, "60.00"),
        pay(clerk, item(COURIER, "70.00")),
        clerk.refund(second, "20.00"),
        pay(clerk, item(DESIGNER, "21.00"), item(HOSTING, "22.00")),
        buying.buy(buyer),
    ]
    never_paid = [clerk.refund(third, "61.00"), pay(clerk, item(DESIGNER, "71.00"))]
    assert [one["state"] for one in paid_in_the_gap] == ["pending_approval"] * 2 + ["queued"] * 3
    clock.jump(minutes=1)
    host.backs_up()

    def ask_for_the_newer_ones():
        asked = [
            (clerk, "create_refund", {"capture_id": third, "amount": "30.00", "currency": "USD"}),
            (clerk, "create_payout", {"currency": "USD", "items": [item(HOSTING, "31.00", "INV-7")]}),
            (buyer, "request_purchase", buying.terms(buying.item(unit_amount="32.00"))),
        ]
        return [
            who.post("actions", {"tool": tool, "arguments": terms}, Idempotency_Key=tool).json()
            for who, tool, terms in asked
        ]

    assert set(push_through(shop, clock, *paid_in_the_gap, *ask_for_the_newer_ones())) == {"succeeded"}
    ledger = money_moved(shop)
    clock.jump(**gap)

    host.restores()

    assert shop.log()[[entry.type for entry in shop.log()].index("log.restored")].data.keys() == {"backup_at"}
    assert [state(shop, one) for one in paid_in_the_gap[2:]] == ["awaiting_release"] * 3
    assert shop.owner.call("delete", "freeze").json()["error"]["code"] == "restore_not_reviewed"
    assert shop.owner.browser().post("/s/candles/freeze/lift").status_code in {302, 409}
    assert lift(shop).status == 409
    assert is_frozen(shop)
    catch_up(shop, clock)
    shown = Visitor(shop.owner).opens("freeze/restore").one(id="outflows").text
    assert all(amount in shown for amount in ("30.00", "31.00", "32.00"))
    assert lift(shop).status == 200
    assert not is_frozen(shop)
    with shop.scope():
        pause_agent(agent=buyer.agent, is_paused=False, actor=SETUP)

    # A batch that PayPal has forgotten the key of is known only by its payees and amounts, so a person must look.
    batch = "succeeded" if "minutes" in gap else "uncertain"
    assert push_through(shop, clock, *paid_in_the_gap) == ["succeeded", batch] * 2 + ["succeeded"]
    for repeated in ask_for_the_newer_ones():
        assert (repeated["state"], "restore" in codes(repeated)) == ("pending_approval", True)
        assert shop.manager.tries("approve", repeated).status_code == 403
    # This one's request was in the backup, and has been matched with its payment.
    assert "restore" in codes(clerk.refund(second, "20.00"))
    if batch == "uncertain":
        assert shop.manager.tries("resend", paid_in_the_gap[1]).json()["error"]["code"] == "restored"
    else:
        # The day's 300 has lost 60 and 20 to requests that were adopted, and 30 to one that is gone.
        assert "refunds" in codes(clerk.refund(second, "190.01"))
        assert "refunds" not in codes(clerk.refund(second, "190.00"))
        assert buying.used(buyer) == "56.00"
    clock.run(2)
    assert money_moved(shop) == ledger

    shop.manager.does("approve", never_paid[0])
    assert state(shop, never_paid[0]) == "awaiting_release"
    assert "comes from a backup" in Visitor(shop.manager).opens(f"actions/{never_paid[0]['id']}").text
    assert set(push_through(shop, clock, *never_paid)) == {"succeeded"}
    assert money_moved(shop) == sorted([*ledger, ("refund", "61.00"), ("payout", "71.00")])


def test_a_wallet_purchase_from_the_gap_counts_against_a_limit_on_the_wallets_code(candles, host, clock):
    owner = buying.link_wallet(candles, clock)
    owner.submits(owner.opens("wallet").one("form", id="describe"), merchant_category_code="5943")
    limit = "{id: stationery, when: {merchant_category_code: [5943]}, window: 24h, max: 30 USD, then: deny}"
    candles.owner.set_policy(f"{ANYTHING_GOES}limits: [{limit}]")
    buyer = candles.enlist("Buyer", buying.MANDATE)
    host.backs_up()
    assert push_through(candles, clock, buying.buy(buyer, buying.item(unit_amount="24.00"))) == ["succeeded"]
    clock.jump(minutes=10)

    host.restores()
    catch_up(candles, clock)
    assert lift(candles).status == 200
    with candles.scope():
        pause_agent(agent=buyer.agent, is_paused=False, actor=SETUP)

    assert "stationery" in codes(buying.buy(buyer, buying.item(unit_amount="6.01")))
    assert buying.buy(buyer, buying.item(unit_amount="6.00"))["state"] == "queued"


@pytest.mark.parametrize("has_reference", [True, False])
def test_a_payout_from_the_gap_counts_although_its_invoice_reference_is_lost(candles, host, clock, has_reference):
    shop = with_payees(candles)
    limit = {"id": "cap", "when": {"has_invoice_ref": has_reference}, "window": "24h", "max": "30 USD", "then": "deny"}
    shop.owner.set_policy(f"{ANYTHING_GOES}limits: [{json.dumps(limit)}]")

    def pays(amount):
        return pay(shop.clerk, item(COURIER, amount, f"INV-{amount}" if has_reference else None))

    host.backs_up()
    assert push_through(shop, clock, pays("24.00")) == ["succeeded"]
    clock.jump(minutes=10)

    host.restores()
    catch_up(shop, clock)
    assert lift(shop).status == 200

    assert "cap" in codes(pays("6.01"))
    assert pays("6.00")["state"] == "queued"


def test_a_repeat_is_caught_however_late_or_strangely_paypal_shows_the_first(candles, host, clock, tmp_path):
    shop = with_payees(candles)
    shop.owner.set_policy(ANYTHING_GOES)
    copied_at = timezone.now()

    def paid_unrecorded(address, amount):
        line = writes.PayoutLine(receiver=address, amount=Money.parse(amount, "USD"), note="")
        with shop.scope(), as_role("executor"):
            PayPal(shop.connection).send(writes.create_payout(lines=[line], reference=str(uuid4())))
        clock.jump(minutes=5)

    # The database is an old copy, brought back by other means, and is backed up only to be restored.
    paid_unrecorded(COURIER, "11.00")
    host.backs_up()
    paid_unrecorded("couriers-new-address@example.com", "12.00")
    host.runs("keys", "rotate", "checkpoint")
    host.restarts()
    lost = shop.owner.get("audit/checkpoint").json()
    clock.jump(seconds=1)
    host.runs("restore", host.file, "--yes", "--as-of", f"{copied_at:%Y-%m-%dT%H:%MZ}")
    host.restarts()
    clock.jump(minutes=5)
    # The old installation was left running.
    paid_unrecorded(DESIGNER, "13.00")

    shop.paypal.arm("search", "lag", seconds=3600, times=None)
    catch_up(shop, clock)
    assert lift(shop).status == 409
    clock.jump(hours=1)
    catch_up(shop, clock)
    assert lift(shop).status == 200

    for payee, amount in ((COURIER, "11.00"), (COURIER, "12.00"), (DESIGNER, "13.00")):
        assert "restore" in codes(pay(shop.clerk, item(HOSTING, "1.00"), item(payee, amount)))
    assert pay(shop.clerk, item(DESIGNER, "11.00"))["state"] == "queued"
    # Without `self_approval`, an owner cannot wave their own repeat through.
    own = shop.owner.tries("approve", pay(shop.owner, item(COURIER, "11.00")))
    assert own.json()["error"]["code"] == "own_request"
    (tmp_path / "checkpoint").write_text(json.dumps(lost))
    (tmp_path / "log").write_bytes(shop.owner.get("audit/export.jsonl").getvalue())
    said = CliRunner().invoke(main, f"audit verify {tmp_path / 'log'} --checkpoint {tmp_path / 'checkpoint'}")
    assert (said.exit_code, "the log was restored here" in said.output) == (1, True)


def test_an_account_without_transaction_search_rests_on_the_owner(candles, host, clock):
    shop = with_payees(candles)
    shop.owner.set_policy(POLICY)
    dispute = shop.paypal.dispute(shop.sale("40.00"))
    shop.paypal.configure(features={"transaction_search": False})
    claim = shop.clerk.propose("accept_dispute_claim", dispute_id=dispute)
    work()
    payout = pay(shop.clerk, item(COURIER, "10.00"))
    approved = pay(shop.clerk, item(HOSTING, "90.00"))
    shop.owner.does("approve", approved)
    invoice = shop.clerk.propose("create_invoice", amount="5", currency="USD", description="Wax", recipient=COURIER)
    host.backs_up()
    assert set(push_through(shop, clock, claim, payout, invoice)) == {"succeeded"}
    effects = shop.paypal.effects()
    clock.jump(days=31)

    host.restores()
    catch_up(shop, clock)

    assert "cannot list" in Visitor(shop.owner).opens("freeze/restore").one(id="coverage").text
    owner = Visitor(shop.owner)
    seen = owner.opens("freeze/restore").one("form", id="lift").values["seen"]
    assert owner.client.post("/s/candles/freeze/restore", {"seen": seen}).status_code == 400
    lift(shop, compared="on")
    # An owner's approval from before the restore is not their word on what it lost.
    assert shop.manager.does("release", approved)["state"] == "pending_approval"
    assert push_through(shop, clock, claim, payout, invoice) == ["succeeded", "uncertain", "succeeded"]
    assert "restore" in codes(pay(shop.clerk, item(DESIGNER, "1.00")))
    assert [one for one in shop.paypal.effects() if "webhook" not in one["operation"]] == effects
    clock.jump(days=8)
    assert pay(shop.clerk, item(DESIGNER, "2.00"))["state"] == "queued"


def test_all_waits_for_an_owner_who_has_seen_what_came_back_even_after_a_second_restore(candles, host, clock):
    shop = with_payees(candles)
    shop.owner.set_policy(POLICY)
    shop.enlist()
    signed_in, sale = shop.manager.browser(), shop.sale()
    shop.paypal.arm("create_payout", "drop")
    in_flight = pay(shop.clerk, item(COURIER, "10.00"))
    work()
    local = shop.owner.propose("remove_payee", address=HOSTING)
    local = shop.manager.does("approve", local)
    assert (state(shop, in_flight), local["state"]) == ("uncertain", "queued")
    host.backs_up()
    clock.jump(minutes=5)
    shop.paypal.refund_in_dashboard(sale, "12.00")
    clock.jump(minutes=5)
    host.restores()
    clock.jump(minutes=5)
    host.backs_up()
    host.restores()
    catch_up(shop, clock)

    assert signed_in.get("/s/candles/approvals").status_code == 302
    assert [entry.type for entry in shop.log("agent.paused")] == ["agent.paused"]
    assert shop.owner.tries("release", local).status_code == 409
    assert shop.manager.browser().get("/s/candles/freeze/restore").status_code == 403
    owner = Visitor(shop.owner)
    page = owner.opens("freeze/restore")
    assert "12.00" in page.one(id="outflows").text
    assert HOSTING in page.one(id="payees").text
    assert shop.clerk.member.user.email in page.one(id="members").text
    owner.submits(page.one(id="tokens").all("form")[2])
    assert shop.clerk.get("me").status_code == 401
    assert "has changed" in owner.submits(page.one("form", id="lift")).text

    with shop.scope():
        # PayPal itself lists a transaction up to three hours late.
        Connection.objects.update(environment="sandbox")
        assert lift(shop).status == 409
        Cursor.objects.filter(feed=Feed.TRANSACTIONS).update(read_to=timezone.now() + timedelta(hours=3))
        assert lift(shop).status == 200
        Connection.objects.update(environment="simulator")
    clock.run(3)
    assert (state(shop, in_flight), state(shop, local), shop.paypal.paid_out()) == ("uncertain", "awaiting_release", [])
    assert push_through(shop, clock, local) == ["succeeded"]
