from tests.simulator.support import TRACKERS, link, ok


def test_a_batch_answers_200_with_its_errors_and_adds_each_tracker_once(statuses, shop, other_shop):
    capture_id, foreign = shop.sell(), other_shop.sell()
    assert shop.get(TRACKERS, transaction_id=capture_id).status_code == 404
    answer = ok(shop.track(capture_id, foreign))
    assert [error["name"] for error in answer["errors"]] == ["RESOURCE_NOT_FOUND"]
    assert "errors" not in ok(shop.track(capture_id))
    assert shop.inspect("effects") == [{"operation": "add_trackers", "id": f"{capture_id}-1Z999"}]

    (added,) = answer["tracker_identifiers"]
    tracker = ok(shop.get(link(added, "self")))
    assert (tracker["tracking_number"], tracker["carrier"], tracker["status"]) == ("1Z999", "UPS", "SHIPPED")
    assert ok(shop.get(TRACKERS, transaction_id=capture_id)) == tracker
    assert other_shop.get(link(added, "self")).status_code == 404
    assert shop.track(*[capture_id] * 21).status_code == 400
