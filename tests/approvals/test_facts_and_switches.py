from tests.cast import codes
from tests.workers import work


def policy(*rules, more=""):
    listed = "".join(f"  - {{{rule}}}\n" for rule in (*rules, "id: rest, when: {}, then: allow"))
    return f"version: 1\ncurrencies: [USD]\nrules:\n{listed}{more}"


def said(action):
    return " ".join(reason["message"] for reason in action["reasons"])


def test_rules_see_the_requester_the_payment_and_the_customer(candles, clock):
    first, second, strangers = (candles.sale("100.00", payer_email=f"{name}@example.com") for name in ("a", "A", "b"))
    candles.owner.set_policy(
        policy(
            f"id: named, when: {{requester: {candles.manager.member.user.email}, role: manager}}, then: deny",
            "id: old, when: {payment_age: {over: 30d}, asked_by: person, hours: 00:00-24:00}, then: deny",
            "id: most, when: {refunded_share: {over: 50%}}, then: deny",
            "id: again, when: {customer_refunds: {at_least: 1}}, then: needs_approval",
        )
    )

    assert "a manager asked" in said(candles.manager.refund(first, "1.00"))
    assert "share of the payment is over 50%" in said(candles.clerk.refund(first, "50.01"))
    assert codes(candles.clerk.refund(first, "50.00")) == ["rest"]
    assert codes(candles.clerk.refund(second, "1.00")) == ["again"]
    assert codes(candles.clerk.refund(strangers, "1.00")) == ["rest"]
    clock.jump(days=30, minutes=1)
    assert "the payment's age is over 30 d" in said(candles.clerk.refund(strangers, "1.00"))


def test_a_tool_that_is_off_is_refused_unlisted_and_stops_what_was_on_its_way(candles, capture_id):
    queued, waiting = candles.clerk.refund(capture_id, "1.00"), candles.clerk.refund(capture_id, "120.00")
    candles.owner.extend_policy("tools_off: [create_refund, get_capture]")

    body = {"tool": "create_refund", "arguments": queued["arguments"]}
    refusals = [
        candles.owner.post("actions", body, Idempotency_Key="k"),
        candles.owner.post("tools/get_capture", {"capture_id": capture_id}),
    ]
    listed = {tool["name"] for tool in candles.clerk.get("tools").json()["results"]}
    work()

    assert [response.status_code for response in refusals] == [403, 403]
    assert [entry.data["code"] for entry in candles.log("request.refused")] == ["tool_off", "tool_off"]
    assert listed & {"create_refund", "get_capture", "create_order"} == {"create_order"}
    for action in (candles.clerk.sees(queued), candles.manager.does("approve", waiting)):
        assert (action["state"], codes(action)) == ("denied", ["tool_off"])


def test_the_anomaly_signal_asks_only_when_it_is_on_and_knows_the_requester(candles, capture_id, clock):
    candles.owner.set_policy(policy(more="signals: {anomaly: true}"))
    for _ in range(10):
        assert codes(candles.clerk.refund(capture_id, "5.00")) == ["rest"]
    work()
    clock.jump(hours=2)

    unusual = candles.clerk.refund(capture_id, "30.00")

    assert (unusual["state"], "6 times your usual refund" in said(unusual)) == ("pending_approval", True)
    assert candles.manager.does("approve", unusual)["state"] == "queued"
    assert codes(candles.manager.refund(capture_id, "30.00")) == ["rest"]
    candles.owner.set_policy(policy())
    assert codes(candles.clerk.refund(capture_id, "30.00")) == ["rest"]
