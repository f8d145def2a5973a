"""What is easily left out of the log."""

from tests.back_office.payouts import page
from tests.reports.books import catch_up, synced


def test_a_search_for_a_customer_is_logged_without_their_name(candles):
    candles.sale(payer_name="Layla Haddad")
    page(candles.clerk, "payments?q=Haddad")

    (entry,) = candles.log("tool.read")
    assert (entry.actor["id"], entry.data["arguments"]) == (candles.clerk.member.actor.id, {"query": "Haddad"})
    assert b"Haddad" not in candles.owner.get("audit/export.jsonl").getvalue()


def test_an_event_that_is_only_in_paypals_list_is_logged_once(candles, clock):
    synced(candles, clock)
    sale = candles.paypal.sell("10.00")
    catch_up(clock)
    catch_up(clock)

    events = [entry.data["event_type"] for entry in candles.log("webhook.listed") if entry.subject == sale]
    assert events == ["PAYMENT.CAPTURE.COMPLETED"]
    assert "list of events" in page(candles.owner, "audit?type=events")
