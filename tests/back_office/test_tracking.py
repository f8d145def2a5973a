from django.core.files.uploadedfile import SimpleUploadedFile

from tests.back_office.disputes import PNG, denied_for, hear_of, read
from tests.pages.visitor import Visitor
from tests.workers import work


def track(cast, **arguments):
    action = cast.clerk.propose("create_shipment_tracking", **arguments)
    work()
    return cast.clerk.sees(action)


def link(page, text):
    (found,) = (one for one in page.all("a") if one.text == text)
    return found.attributes["href"]


def test_tracking_is_added_once_shown_and_offered_as_evidence(candles):
    sale, clerk = candles.sale(payer_name="Layla Hassan"), Visitor(candles.clerk)
    assert clerk.opens(link(clerk.opens(f"payments/{sale}"), "Add tracking")).values["capture_id"] == sale
    assert read(candles.clerk, "get_shipment_tracking", capture_id=sale)["third_party"]["trackers"] == []

    added = [track(candles, capture_id=sale, tracking_number=one, carrier="Aramex") for one in ("jd ٠١٤٦", "JD0146")]

    assert ([one["state"] for one in added], len(candles.paypal.writes())) == (["succeeded"] * 2, 1)
    (listed,) = read(candles.clerk, "list_shipment_tracking")["results"]
    assert listed["third_party"]["trackers"] == [{"number": "JD0146", "carrier": "ARAMEX", "status": "SHIPPED"}]
    for path in (f"payments/{sale}", "records/tracking", f"records/tracking/{sale}"):
        assert "JD0146" in clerk.opens(path).text
    assert denied_for(candles, "create_shipment_tracking", capture_id="NOSUCHCAPTURE0001", tracking_number="JD1") == [
        "not_found"
    ]

    hear_of(candles, candles.paypal.dispute(sale))
    dispute = clerk.opens(link(clerk.opens(f"payments/{sale}"), "Waiting for the shop"))
    path = link(dispute, "Submit evidence")
    form = clerk.opens(path)
    chosen = {
        one.attributes["name"]: one.one("option", selected=True).attributes["value"] for one in form.all("select")
    }
    card = clerk.submits(form, to=path, **chosen, files=SimpleUploadedFile("label.png", PNG)).one("article")
    assert "Proof of shipment Tracking number JD0146 Carrier ARAMEX" in card.text
    assert card.one("a", download=True).text == "label.png"


def test_tracking_from_another_app_is_found_by_asking(candles):
    sale = candles.sale()
    tracker = {"transaction_id": sale, "tracking_number": "1Z999", "status": "SHIPPED", "carrier": "UPS"}
    candles.paypal.as_another_caller("v1/shipping/trackers-batch", {"trackers": [tracker]})

    assert read(candles.clerk, "get_shipment_tracking", capture_id=sale)["status"] is None
    work()
    assert read(candles.clerk, "get_shipment_tracking", capture_id=sale)["status"] == "SHIPPED"
