from approvals.freezing import set_frozen
from audit.chain import system
from tests.cast import codes
from tests.workers import as_role, work


def test_a_freeze_holds_all_that_would_leave_until_an_owner_lifts_it_and_someone_releases_it(candles, capture_id):
    disputed = candles.sale()
    approved, waiting = (candles.clerk.refund(capture_id, amount) for amount in ("60.00", "70.00"))
    candles.manager.does("approve", approved)
    sale = candles.clerk.propose("create_order", amount="45.00", currency="USD", description="A gift box")
    assert [one.post("freeze").status_code for one in (candles.clerk, candles.enlist())] == [403, 403]

    for _ in range(2):
        assert candles.manager.post("freeze", {"reason": "A stolen phone"}).json() == {"frozen": True}

    assert candles.clerk.sees(approved)["state"] == "awaiting_release"
    assert "frozen" in codes(candles.clerk.refund(disputed, "5.00"))
    assert candles.manager.tries("approve", waiting).status_code == 409
    assert candles.owner.tries("release", approved).status_code == 409
    assert candles.manager.call("delete", "freeze").status_code == 403
    dispute_id = candles.paypal.dispute(disputed)
    reply = candles.clerk.propose("send_dispute_message", dispute_id=dispute_id, message="We are looking into it.")
    work()
    candles.manager.does("approve", reply)
    work()
    assert [candles.clerk.sees(one)["state"] for one in (sale, reply)] == ["succeeded", "succeeded"]

    assert candles.owner.call("delete", "freeze").json() == {"frozen": False}
    work()
    assert candles.paypal.refunded() == []
    candles.manager.does("release", approved)
    work()

    assert candles.paypal.refunded() == ["60.00"]
    assert [len(candles.log(event)) for event in ("shop.frozen", "shop.unfrozen")] == [1, 1]
    for person in (candles.clerk, candles.manager, candles.owner):
        assert sum("has been frozen" in one or "has been lifted" in one for one in person.news()) == 2


def test_the_system_can_freeze_with_no_signing_key_and_a_lost_send_is_not_repeated(candles, refund, clock):
    candles.paypal.arm("refund", "drop")
    work()

    with candles.scope(), as_role("planner"):
        for frozen in (True, False):
            set_frozen(shop_id="candles", frozen=frozen, actor=system("restore"))
    clock.run(10)

    assert (candles.owner.sees(refund)["state"], len(candles.paypal.writes())) == ("uncertain", 1)
    assert candles.log("shop.frozen")[0].actor["kind"] == "system"
    assert candles.owner.sees(refund)["notice"]["message"].startswith("A freeze of the shop held this back.")
