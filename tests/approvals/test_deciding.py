"""What the guard decides about a refund, through the API."""

import pytest

from merchants.models import Shop
from policy.models import PolicyVersion
from tests.cast import codes, tally
from tests.workers import work


@pytest.mark.parametrize(
    ("amount", "decision", "state", "rule", "refunded"),
    [
        ("50.00", "allow", "succeeded", "refund-small", ["50.00"]),
        ("50.01", "needs_approval", "pending_approval", "refund-large", []),
        ("1000.00", "needs_approval", "pending_approval", "refund-large", []),
        ("1000.01", "deny", "denied", "refund-ceiling", []),
    ],
)
def test_the_standard_thresholds_hold_to_the_cent(candles, amount, decision, state, rule, refunded):
    action = candles.clerk.refund(candles.sale("1500.00"), amount)
    work()

    action = candles.clerk.sees(action)
    assert (action["decision"], action["state"], codes(action)[0]) == (decision, state, rule)
    assert candles.paypal.refunded() == refunded


def test_a_reason_says_why_in_words(candles):
    action = candles.clerk.refund(candles.sale(), "120")

    assert action["arguments"]["amount"] == "120.00"
    assert action["reasons"] == [
        {
            "code": "refund-large",
            "message": "The rule refund-large asks for approval, because the amount is over $50.00.",
        }
    ]


def test_splitting_a_refund_does_not_get_under_the_rule(candles):
    capture_id = candles.sale()

    first, second = (candles.clerk.refund(capture_id, "40.00") for _ in range(2))

    assert (first["decision"], second["decision"], codes(second)) == ("allow", "needs_approval", ["refund-repeat"])


def test_a_refund_that_waits_makes_the_next_a_repeat_but_reserves_nothing(candles):
    capture_id = candles.sale("100.00")
    candles.clerk.refund(capture_id, "90.00")

    assert codes(candles.clerk.refund(capture_id, "20.00")) == ["refund-repeat"]


def test_the_ceiling_counts_what_was_returned_before(candles):
    capture_id = candles.sale("1500.00")
    candles.manager.does("approve", candles.clerk.refund(capture_id, "900.00"))

    assert "refund-ceiling" in codes(candles.clerk.refund(capture_id, "100.01"))


@pytest.mark.parametrize("is_sent", [False, True])
def test_the_balance_counts_a_refund_once_whether_in_flight_or_done(candles, is_sent):
    capture_id = candles.sale("60.00")
    candles.clerk.refund(capture_id, "40.00")
    if is_sent:
        work()

    too_much, the_rest = (candles.clerk.refund(capture_id, amount) for amount in ("20.01", "20.00"))

    assert (too_much["state"], codes(too_much)[0]) == ("denied", "balance")
    assert "Only $20.00" in too_much["reasons"][0]["message"]
    assert the_rest["state"] == "pending_approval"


def test_a_refund_in_another_currency_than_its_payment_is_denied(candles):
    action = candles.clerk.refund(candles.sale(), "10.00", currency="EUR")

    assert (action["state"], codes(action)) == ("denied", ["currency"])


def test_a_currency_that_the_policy_does_not_list_needs_the_owner(candles):
    action = candles.clerk.refund(candles.sale("3000", "JPY"), "1500", currency="JPY")

    assert "unlisted_currency" in codes(action)
    assert candles.manager.tries("approve", action).status_code == 403
    candles.owner.does("approve", action)
    work()
    assert candles.paypal.refunded() == ["1500"]


def test_a_payment_that_has_not_cleared_cannot_be_refunded(candles):
    action = candles.clerk.refund(candles.sale(status="PENDING"), "10.00")
    work()

    assert (candles.clerk.sees(action)["state"], codes(candles.clerk.sees(action))[0]) == ("denied", "not_paid")


def test_an_id_that_the_mirror_lacks_is_looked_up(candles):
    action = candles.clerk.refund(candles.paypal.sell(notify=False), "10.00")
    assert (action["state"], action["decision"]) == ("checking", None)

    work()

    assert candles.clerk.sees(action)["state"] == "succeeded"
    assert candles.paypal.refunded() == ["10.00"]


def test_another_shops_payment_is_as_unknown_as_one_that_does_not_exist(candles, souq):
    actions = [candles.clerk.refund(capture_id, "10.00") for capture_id in (souq.sale(), "0NO0SUCH0CAPTURE0")]
    work()

    assert [(seen["state"], codes(seen)) for seen in map(candles.clerk.sees, actions)] == [
        ("denied", ["not_found"])
    ] * 2
    assert souq.paypal.refunded() == []


def test_the_daily_limit_resets_at_the_shops_midnight(candles, clock):
    sales = [candles.sale() for _ in range(6)]
    actions = [candles.clerk.refund(capture_id, "50.00") for capture_id in sales[:4]]
    work()
    assert tally(map(candles.clerk.sees, actions)) == {"succeeded": 4}

    clock.jump(hours=11, minutes=58)
    before = candles.clerk.refund(sales[4], "0.01")
    clock.jump(minutes=2)
    after = candles.clerk.refund(sales[5], "50.00")

    assert codes(before) == ["refund-small", "daily-refunds"]
    assert "There is room again on Wed 13 Jan 00:00" in before["reasons"][1]["message"]
    assert after["decision"] == "allow"


def test_what_is_reserved_but_unsent_counts_in_every_window(candles, clock):
    candles.owner.extend_policy("execution: {release: manual}")
    sales = [candles.sale() for _ in range(5)]
    for capture_id in sales[:4]:
        candles.clerk.refund(capture_id, "50.00")

    clock.jump(hours=13)

    assert "daily-refunds" in codes(candles.clerk.refund(sales[4], "1.00"))


def test_a_cancelled_or_failed_refund_gives_its_allowance_back(candles):
    sales = [candles.sale() for _ in range(6)]
    first, *_ = [candles.clerk.refund(capture_id, "50.00") for capture_id in sales[:4]]
    candles.clerk.does("cancel", first)
    candles.paypal.arm("refund", "issue", issue="REFUND_NOT_ALLOWED")
    work()

    assert [candles.clerk.refund(capture_id, "50.00")["decision"] for capture_id in sales[4:]] == ["allow", "allow"]


def test_one_shops_refunds_do_not_use_anothers_limit(candles, souq):
    for _ in range(4):
        souq.clerk.refund(souq.sale(), "50.00")

    assert candles.clerk.refund(candles.sale(), "50.00")["decision"] == "allow"


def test_a_limit_per_requester_counts_each_persons_requests(candles):
    candles.owner.extend_policy(
        "  - {id: pace, when: {tool: create_refund}, window: 1h, max_count: 1, per: requester, then: deny}"
    )
    sales = [candles.sale() for _ in range(3)]

    people = (candles.clerk, candles.clerk, candles.manager)
    decisions = [person.refund(sale, "1.00")["decision"] for person, sale in zip(people, sales, strict=True)]

    assert decisions == ["allow", "deny", "allow"]


def test_a_request_that_matches_no_rule_is_denied(candles):
    candles.owner.set_policy("{version: 1, currencies: [USD], rules: []}")

    action = candles.clerk.refund(candles.sale(), "1.00")

    assert (action["state"], codes(action)) == ("denied", ["no_rule"])


def test_a_policy_that_no_longer_compiles_denies(candles, errors_logged):
    capture_id = candles.sale()
    with candles.scope():
        PolicyVersion.objects.update(source="rules: [")

    assert codes(candles.clerk.refund(capture_id, "1.00")) == ["policy_error"]
    assert len(errors_logged) == 1
    errors_logged.clear()


def test_no_money_leaves_a_frozen_shop_but_sales_go_on(candles):
    capture_id = candles.sale()
    Shop.objects.update(is_frozen=True)

    assert codes(candles.clerk.refund(capture_id, "1.00"))[0] == "frozen"
    assert candles.clerk.propose("create_order", amount="5", currency="USD", description="Wax")["decision"] == "allow"


def test_only_the_note_to_the_payer_reaches_paypal(candles):
    candles.clerk.refund(candles.sale(), "10.00", reason="She is always complaining", note_to_payer="Sorry!")
    work()

    (sent,) = candles.paypal.writes()
    assert sent["body"]["note_to_payer"] == "Sorry!"
    assert "complaining" not in str(candles.paypal.requests())
