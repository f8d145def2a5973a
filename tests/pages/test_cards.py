"""Approvals, what needs attention, and the card that both are made of."""

import pytest

from approvals.decisions.operations import OPERATIONS
from approvals.presenters.buttons import BUTTONS
from tests.pages.visitor import operations, state
from tests.workers import work


@pytest.fixture
def waiting(candles):
    capture_id = candles.sale(payer_name="Joan Ferris", items=[{"name": "Jar", "quantity": 10, "unit_amount": "25.00"}])
    return candles.clerk.refund(capture_id, "120.00", reason="They broke", note_to_payer="Sorry")


@pytest.fixture
def unknown(candles, clock):
    """A refund whose answer was lost, under a policy that leaves it to a person."""
    candles.owner.extend_policy("execution: {on_uncertain: hold}")
    action = candles.clerk.refund(candles.sale(), "30.00")
    candles.paypal.arm("refund", "drop")
    clock.run(3)
    return action


def test_every_operation_has_a_button():
    assert BUTTONS.keys() == OPERATIONS.keys()


def test_an_approver_sees_all_that_bears_on_the_decision(candles, manager, waiting):
    capture_id = waiting["arguments"]["capture_id"]
    candles.paypal.refund_in_dashboard(capture_id, "15.00")
    candles.mirror(capture_id)
    candles.owner.refund(capture_id, "60.00")

    card = manager.opens("approvals").one(id=f"action-{waiting['id']}")

    for shown in (
        f"Refund $120.00 of payment {capture_id}",
        "Asked by Test clerk",
        "Reason They broke",
        "Note to the buyer Sorry",
        "Joan Ferris $250.00 10 × Jar",
        "Why it waits The rule refund-large asks for approval, because the amount is over $50.00.",
        "Expires Wed 13 Jan 12:00",
    ):
        assert shown in card.text
    others = {(line.one(class_="money").text, line.text.split()[0]) for line in card.one(class_="lines").all("li")}
    assert others == {("$15.00", "Made"), ("$60.00", "Waiting")}
    assert operations(card) == ["approve", "reject", "ask", "offer", "cancel"]
    assert {form.values["terms_hash"] for form in card.all("form")} == {waiting["terms_hash"]}


def test_a_clerk_reads_the_queue_and_can_only_cancel_their_own(candles, clerk, waiting):
    candles.manager.refund(candles.sale(), "70.00")

    assert [operations(card) for card in clerk.opens("approvals").all("article")] == [["cancel"], []]


def test_a_new_request_arrives_once(candles, manager, waiting):
    page = manager.opens("approvals")
    assert manager.polls(page).status == 204

    new = candles.clerk.refund(candles.sale(), "70.00")

    arrived = manager.polls(page).one(hx_swap_oob="beforeend:#inbox-approval")
    assert [card.attributes["id"] for card in arrived.all("article")] == [f"action-{new['id']}"]


@pytest.mark.parametrize("htmx", [True, False])
def test_approving_follows_the_action_to_its_end(candles, manager, waiting, htmx):
    answer = manager.presses("approve", manager.card(waiting), htmx=htmx)
    assert (state(answer), "Approved by Test manager" in answer.text) == ("queued", True)

    work()

    assert (state(manager.polls(answer)), candles.paypal.refunded()) == ("succeeded", ["120.00"])
    assert "Done Test clerk" in manager.opens("approvals").one(class_="row").text


def test_a_denial_at_the_click_says_why(candles, manager, waiting):
    card = manager.card(waiting)
    candles.paypal.refund_in_dashboard(waiting["arguments"]["capture_id"], "200.00")
    candles.mirror(waiting["arguments"]["capture_id"])

    answer = manager.presses("approve", card)

    assert (state(answer), "Only $50.00 of this payment is left" in answer.text) == ("denied", True)


@pytest.mark.parametrize("htmx", [True, False])
def test_whoever_comes_second_sees_who_was_first_and_keeps_their_note(candles, manager, waiting, htmx):
    card = manager.card(waiting)
    candles.owner.does("approve", waiting)

    answer = manager.presses("reject", card, htmx=htmx, note="Too much")

    assert (answer.status, "Approved by Test owner" in answer.text) == (409, True)
    assert answer.one(class_="card-problem").text.endswith("This request's state is: Queued. Too much")


def test_other_terms_are_not_approved(manager, waiting):
    answer = manager.presses("approve", manager.card(waiting), terms_hash="0" * 64)

    assert (answer.status, state(answer)) == (409, "pending_approval")


def test_rejecting_takes_a_reason_which_the_requester_sees(clerk, manager, waiting):
    refused = manager.presses("reject", manager.card(waiting), note=" ")
    assert (refused.status, state(refused)) == (400, "pending_approval")

    manager.presses("reject", refused, note="Ask for photos")

    assert (state(clerk.card(waiting)), "Ask for photos" in clerk.card(waiting).text) == ("rejected", True)


def test_a_note_that_is_too_long_is_kept(manager, waiting):
    page = manager.presses("reject", manager.card(waiting), htmx=False, note="x" * 2001)

    assert (page.status, page.one("details", open=True).values["note"]) == (400, "x" * 2001)


def test_what_awaits_release_is_on_both_pages(candles, manager):
    candles.owner.extend_policy("execution: {release: manual}")
    candles.clerk.refund(candles.sale(), "30.00")
    assert "Nothing has been sent" in manager.opens("attention").one("article").text

    manager.presses("release", manager.opens("approvals").one(id="inbox-release"))
    work()

    assert (candles.paypal.refunded(), manager.opens("attention").all("article")) == (["30.00"], [])


def test_an_unknown_outcome_says_what_to_do_and_when_it_was_last_checked(clerk, manager, unknown):
    card = manager.opens("attention").one("article")
    assert "Look for it in the shop's PayPal account" in card.text
    assert operations(card) == ["resend", "settle_succeeded", "settle_failed", "reconcile"]
    assert operations(clerk.card(unknown)) == ["reconcile"]

    asking = clerk.presses("reconcile", card)
    work()

    assert "Last checked Asking PayPal…" in asking.text
    assert "Last checked Tue 12 Jan 12:00" in clerk.polls(asking).text


def test_a_resend_pays_once(candles, manager, unknown):
    manager.presses("resend", manager.card(unknown))
    work()

    assert (state(manager.card(unknown)), candles.paypal.refunded()) == ("succeeded", ["30.00"])


def test_settling_by_hand_takes_it_off_the_list_and_into_its_history(manager, unknown):
    manager.presses("settle_failed", manager.card(unknown), note="Not in PayPal")

    assert not manager.opens("attention").all("article")
    latest = manager.opens(f"actions/{unknown['id']}").all(class_="event")[0]
    assert latest.text.startswith("Test manager settled it by hand: Failed. Not in PayPal")


def test_a_failure_stays_until_it_is_dismissed(candles, manager):
    candles.paypal.arm("refund", "issue", issue="REFUND_FAILED_INSUFFICIENT_FUNDS")
    candles.clerk.refund(candles.sale(), "30.00")
    work()
    card = manager.opens("attention").one("article")
    assert ("balance is too low" in card.text, "No money moved" in card.text) == (True, True)

    dismissed = manager.presses("dismiss", card)

    assert (dismissed.all(data_pace=True), manager.opens("attention").all("article")) == ([], [])


def test_an_order_shows_the_buyers_link_until_it_is_paid(candles, clerk, clock):
    order = candles.clerk.propose("create_order", amount="45.00", currency="USD", description="Gift box")
    work()
    made, card = candles.clerk.sees(order), clerk.card(order)
    assert card.one(class_="buyer-link").one("a").attributes["href"] == made["result"]["approval_url"]
    assert "What is sold Gift box" in card.text

    candles.paypal.approve(made["paypal_id"])
    clerk.presses("reconcile", card)
    clock.run(2)

    assert (clerk.card(order).all(class_="buyer-link"), "$45.00" in clerk.card(order).one(class_="sale").text) == (
        [],
        True,
    )


def test_the_history_is_redrawn_only_when_it_has_grown(candles, clerk, waiting):
    seen = clerk.opens(f"actions/{waiting['id']}").one(id="history").values
    assert clerk.opens(f"actions/{waiting['id']}/history", seen, htmx=True).status == 204

    candles.manager.does("reject", waiting)

    assert "Test manager rejected it." in clerk.opens(f"actions/{waiting['id']}/history", seen, htmx=True).text


@pytest.mark.parametrize("seen", ["", "a.b", "not-an-id.en.1", "00000000-0000-0000-0000-000000000000.xx.1"])
def test_a_malformed_poll_is_a_bad_request(clerk, seen):
    assert clerk.opens("cards", {"seen": seen}).status == 400


def test_checking_what_was_settled_by_hand_says_that_paypal_has_no_record(manager, unknown):
    manager.presses("settle_succeeded", manager.card(unknown), note="I think so")
    manager.presses("reconcile", manager.card(unknown))
    work()

    assert "No record of it was found at PayPal." in manager.card(unknown).text
    latest = manager.opens(f"actions/{unknown['id']}").all(class_="event")[0]
    assert latest.text.startswith("It was checked, and no record of it was found at PayPal.")


@pytest.mark.parametrize(("is_declined", "said"), [(False, "Received"), (True, "Not received")])
def test_a_checkouts_card_follows_the_buyer_by_itself(candles, clerk, is_declined, said):
    order = candles.clerk.propose("create_order", amount="45.00", currency="USD", description="Gift box")
    work()
    card = clerk.card(order)
    assert "The buyer's payment Not paid yet" in card.text
    if is_declined:
        candles.paypal.arm("capture_order", "declined")

    candles.paypal.approve(candles.clerk.sees(order)["paypal_id"])
    candles.clerk.does("reconcile", order)
    work()

    redrawn = clerk.polls(card)
    assert f"The buyer's payment {said}" in redrawn.text
    assert ("Gift box" in redrawn.one(class_="sale").text, order["id"] in redrawn.one(class_="sale").text) == (
        True,
        False,
    )
