import tomllib
from decimal import Decimal
from importlib.resources import files

from django.utils import timezone

from config.sample.history import enter_history
from paypal_gateway.models import Environment, PayoutItem, Transaction
from tests.back_office.payouts import ANYTHING_GOES, COURIER, DESIGNER, item, page, pay, with_payees
from tests.cast import Cast
from tests.paypal_gateway.support import reconnect, start_sync
from tests.reports.books import bank, catch_up, change, lines, net, section, statement, synced, table
from tests.workers import work


def test_the_sample_shop_balances_to_the_cent_and_names_a_dashboard_refund(candles, clock):
    shop, _ = tomllib.loads((files("config.sample") / "shops.toml").read_text(encoding="utf-8"))["shops"]
    enter_history(candles.paypal.http, shop, now=timezone.now())
    synced(candles, clock)
    earlier = {one["paypal_id"] for one in statement(candles)["unguarded"]}
    featured = shop["featured"]["capture_id"]
    candles.clerk.refund(featured, "20.00")
    work()
    outside = candles.paypal.refund_in_dashboard(featured, "20.00")
    catch_up(clock)

    months = [statement(candles, month) for month in ("2026-09", "2026-10", "2026-11", "2026-12", "2027-01")]
    assert [section(month)["difference"] for month in months] == ["0.00"] * 5
    assert [month["provisional"] for month in months] == [False] * 4 + [True]
    assert [section(month)["opening"] for month in months[1:]] == [section(month)["closing"] for month in months[:-1]]
    (held,) = candles.paypal.as_another_caller("v1/reporting/balances")["balances"]
    assert section(months[-1])["closing"]["available"] == held["available_balance"]["value"]
    assert {one["paypal_id"] for one in months[-1]["unguarded"]} - earlier == {outside}
    shown = page(candles.owner, "statement")
    assert outside in shown
    assert "Balances exactly" in shown

    assert net(table(candles, "from=2026-12-01&to=2026-12-31")) == change(months[-2])
    assert net(table(candles, "from=2027-01-01")) == change(months[-1])
    assert {row["paypal_id"] for row in table(candles)} == {row["id"] for row in candles.paypal.ledger()}

    with candles.scope():
        lost = Transaction.objects.filter(code="T0006", at__month=12).first()
        lost.delete()
    assert section(statement(candles, "2026-12"))["difference"] == lost.net.amount
    assert "Unexplained difference" in page(candles.owner, "statement?month=2026-12")


def test_every_kind_of_movement_has_its_line(candles, clock):
    paypal = with_payees(candles).paypal
    candles.owner.set_policy(ANYTHING_GOES)
    paypal.sell("100.00", created_at="2026-12-10T12:00:00Z")
    synced(candles, clock)
    sale, lost, won, claimed = (candles.sale(amount) for amount in ("1000.00", "100.00", "200.00", "30.00"))
    for capture_id in (lost, won):
        dispute = paypal.dispute(capture_id, chargeback=True)
        taken = paypal.post(f"disputes/{dispute}/resolve", outcome="RESOLVED_BUYER_FAVOUR")["refund_id"]
    paypal.post(f"chargebacks/{taken}/reverse")
    bank(candles, "charges", "20.00", capture_id=lost)
    bank(candles, "charges", "1.11", code="T9900")
    paypal.post(f"holds/{bank(candles, 'holds', '50.00', capture_id=sale)}/release")
    bank(candles, "holds", "70.00")
    bank(candles, "conversions", "100.00", to_amount="15000", to_currency="JPY")
    bank(candles, "withdrawals", "300.00")
    bank(candles, "deposits", "5.00")
    paypal.sell("1000", "JPY")
    uncleared = paypal.sell("40.00", status="PENDING")
    paypal.set_receiver(DESIGNER, "unregistered")
    ours = pay(candles.manager, item(COURIER, "10.00", "A-1"), item(DESIGNER, "25.00", "B-1"))
    claim = candles.manager.propose("accept_dispute_claim", dispute_id=paypal.dispute(claimed))
    work()
    candles.owner.does("approve", claim)
    stranger = {"recipient_type": "EMAIL", "receiver": COURIER, "amount": {"value": "10.00", "currency": "USD"}}
    paypal.as_another_caller(
        "v1/payments/payouts", {"sender_batch_header": {"sender_batch_id": "x"}, "items": [stranger]}
    )
    catch_up(clock)
    catch_up(clock)

    january = statement(candles)
    assert lines(january) == {
        "sale": "1330.00",
        "refund": "-30.00",
        "fee": "-69.13",
        "payout": "-45.00",
        "chargeback": "-300.00",
        "chargeback_return": "200.00",
        "hold": "-120.00",
        "release": "50.00",
        "conversion": "-100.00",
        "deposit": "5.00",
        "withdrawal": "-300.00",
        "T9900": "-1.11",
    }
    assert lines(january, "JPY") == {"sale": "1000", "fee": "-84", "conversion": "15000"}
    assert [one["difference"] for one in january["currencies"]] == ["0", "0.00"]
    assert section(january)["opening"]["available"] == "96.02"
    assert section(january)["closing"] == {"available": "715.78", "total": "823.89"}
    assert net(table(candles, "from=2027-01-01")) == change(january)
    assert [(one["type"], one["amount"]) for one in january["unguarded"]] == [("payout", "-10.00")]
    assert {(one["amount"], one["action"]) for one in january["in_flight"]} == {("40.00", None), ("-25.00", ours["id"])}
    rows = table(candles)
    assert [row["action_id"] for row in rows if row["type"] == "refund"] == [claim["id"]]
    assert [row["counterparty"] for row in rows if row["type"] in {"release", "chargeback_return"}] == [
        "Sample Buyer"
    ] * 2

    # Long after polling has passed them, the sale is declined and the payout comes back.
    catch_up(clock, days=21)
    assert statement(candles)["caveats"] == ["A transaction of this month is still pending, and may change it."]
    paypal.post(f"captures/{uncleared}/settle", outcome="fail")
    with candles.scope():
        paypal.move_payout_item(PayoutItem.objects.get(receiver=DESIGNER).paypal_id, "RETURNED")
    catch_up(clock, hours=1)

    closed, february = statement(candles), statement(candles, "2027-02")
    assert (closed["provisional"], closed["in_flight"], lines(closed)) == (False, [], lines(january))
    assert lines(february) == {"fee": "0.25", "payout_return": "25.00"}
    assert [section(one)["difference"] for one in (closed, february)] == ["0.00", "0.00"]
    assert [row["invoice_reference"] for row in table(candles, "from=2027-02-01")] == ["B-1"]


def test_a_month_turns_at_the_shops_midnight_and_is_final_once_late_rows_are_in(
    db, simulator_url, errors_logged, clock
):
    shop = Cast(simulator_url, "far", time_zone="Pacific/Kiritimati")  # 14 hours ahead.
    for amount, at in (("1000", "2026-12-31T09:59:59Z"), ("2000", "2026-12-31T10:00:00Z")):
        shop.paypal.sell(amount, "JPY", created_at=at)
    synced(shop, clock)
    december = statement(shop, "2026-12")
    assert (lines(december, "JPY")["sale"], section(december, "JPY")["closing"]["available"]) == ("1000", "916")
    assert [(row["date"], row["net"]) for row in table(shop, "from=2027-01-01")] == [("2027-01-01 00:00:00", "1881")]

    catch_up(clock, days=18, hours=16, minutes=30)  # Half an hour before February.
    shop.paypal.sell("3000", "JPY", other_app=True)
    catch_up(clock, hours=1)
    early = statement(shop)
    assert (early["provisional"], section(early, "JPY")["difference"]) == (True, "2846")
    assert "-provisional.csv" in shop.owner.get("exports/movements.csv?to=2027-01-31")["Content-Disposition"]

    catch_up(clock, hours=3)
    final = statement(shop)
    assert (final["provisional"], section(final, "JPY")["difference"]) == (False, "0")
    assert change(final) == {"JPY": Decimal(1881 + 2846)}
    assert shop.owner.get("exports/movements.csv?to=2027-01-31")["Tillguard-Provisional"] == "false"

    assert "only from" in statement(shop, "2026-07")["caveats"][0]
    before = statement(shop, "2026-06")
    assert (before["provisional"], before["start"], before["currencies"]) == (True, None, [])


def test_new_credentials_continue_the_book_and_another_account_starts_its_own(candles, clock):
    old = candles.paypal.sell("100.00", created_at="2026-08-10T12:00:00Z")
    synced(candles, clock)
    ours = candles.clerk.refund(candles.sale("50.00"), "5.00")
    work()
    catch_up(clock, days=60)
    before, first = table(candles), statement(candles)["account"]

    reconnect(candles)
    synced(candles, clock)
    assert table(candles) == before
    assert [(row["paypal_id"] == old, row["action_id"]) for row in before] == [
        (True, ""),
        (False, ""),
        (False, ours["id"]),
    ]
    assert [section(statement(candles, month))["difference"] for month in ("2026-08", "2027-01")] == ["0.00"] * 2

    candles.paypal.account = "another"
    reconnect(candles)
    new = candles.paypal.sell("7.00")
    synced(candles, clock)
    assert [row["paypal_id"] for row in table(candles)] == [new]
    assert table(candles, f"account={first}") == before
    assert lines(statement(candles, account=first))["refund"] == "-5.00"
    assert f"?account={first}" in page(candles.owner, "statement")

    reconnect(candles, Environment.SANDBOX, sync=False)
    assert (statement(candles)["environment"], statement(candles)["currencies"]) == ("sandbox", [])
    assert candles.owner.get("exports/movements.csv").status_code == 409


def test_without_transaction_search_or_balances_it_says_so_and_invents_nothing(candles, clock):
    candles.paypal.configure(features={"transaction_search": False})
    candles.sale()
    start_sync(candles)
    empty, refused = statement(candles), candles.owner.get("exports/movements.csv")
    assert (empty["provisional"], empty["currencies"], refused.status_code) == (True, [], 409)
    for said in (empty["caveats"][0], refused.json()["error"]["message"], page(candles.owner, "exports")):
        assert "Transaction Search" in said

    candles.paypal.configure(features={"transaction_search": True})
    candles.paypal.arm("balances", "status", status=403, times=None)
    catch_up(clock, hours=10)
    unchecked = section(statement(candles))
    assert [unchecked[name] for name in ("opening", "net", "closing", "difference")] == [None, "240.78", None, None]
    assert "Not checked" in page(candles.owner, "statement")
