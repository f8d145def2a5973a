"""Questions, smaller offers, and asking again."""

from approvals.execution.sweeper import sweep
from approvals.staffing import change_role
from merchants.roles import Role
from tests.approvals.test_delegation import ends, lends, policy, refusal
from tests.back_office.payouts import item, pay, with_payees
from tests.workers import work


def test_an_agent_finds_the_question_in_its_feed_and_answers_it(candles, capture_id):
    bot = candles.enlist()
    action = bot.refund(capture_id, "30.00")
    cursor = bot.get("feed").json()["cursor"]
    assert [one.tries("ask", action, reason="Why?").status_code for one in (bot, candles.clerk)] == [403, 403]
    assert [candles.manager.tries("ask", action).status_code, bot.tries("answer", action).status_code] == [400, 409]

    candles.manager.does("ask", action, reason="Which jar?")

    assert refusal(candles.owner.tries("ask", action, reason="And why?")) == (409, "question_open")
    (moved,) = bot.get(f"feed?cursor={cursor}").json()["results"]
    assert [(one["question"], one["answer"]) for one in moved["questions"]] == [("Which jar?", None)]
    assert candles.owner.tries("answer", action, reason="Not mine").status_code == 403
    assert bot.does("answer", action, reason="The blue one")["questions"][0]["answer"] == "The blue one"
    assert "Your question has an answer" in candles.manager.news()[-1]


def test_an_offer_that_is_taken_pays_once_on_the_offerers_approval(candles, capture_id):
    action, manager, clerk = candles.clerk.refund(capture_id, "120.00"), candles.manager, candles.clerk
    for amount in ("120.00", "121", "0", "-5", "1.001", "1e1", "", "9" * 40):
        assert manager.tries("offer", action, amount=amount).status_code == 400, amount
    assert manager.tries("approve", action, amount="80.00").status_code == 400
    assert clerk.tries("offer", action, amount="80.00").status_code == 403
    assert refusal(clerk.tries("accept_offer", action)) == (409, "no_offer")
    for amount in ("90", "80", "80"):
        manager.does("offer", action, amount=amount)
    assert refusal(clerk.tries("accept_offer", action, amount="90.00")) == (409, "offer_changed")
    assert manager.tries("accept_offer", action).status_code == 403

    later, again = (clerk.does("accept_offer", action, amount="80.00") for _ in range(2))

    assert (later["id"], later["state"]) == (again["id"], "queued")
    assert (later["terms_hash"] != action["terms_hash"], clerk.sees(action)["replaced_by"]) == (True, later["id"])
    assert candles.owner.tries("approve", action).status_code == 409
    work()
    assert (candles.paypal.refunded(), len(candles.log("action.offered"))) == (["80.00"], 2)


def test_an_offer_is_no_approval_where_that_would_not_count_or_something_has_changed(candles):
    manager, deputy = candles.manager, candles.hire(Role.CLERK)
    bot = candles.enlist().configure(run_by=manager)

    def taken(*, asker=candles.clerk, offerer=manager, meanwhile=lambda sale: None):
        sale = candles.sale()
        action = asker.refund(sale, "120.00")
        offerer.does("offer", action, amount="80.00")
        meanwhile(sale)
        return asker.does("accept_offer", action)["state"]

    def refunded_elsewhere(sale):
        candles.paypal.refund_in_dashboard(sale, "5.00")
        candles.mirror(sale)

    assert taken(meanwhile=refunded_elsewhere) == "pending_approval"
    assert (
        taken(meanwhile=lambda sale: candles.owner.does("approve", candles.clerk.refund(sale, "6")))
        == "pending_approval"
    )
    assert taken(asker=bot, meanwhile=lambda sale: bot.configure(run_by=None)) == "pending_approval"
    lent = lends(manager, deputy)
    assert taken(offerer=deputy, meanwhile=lambda sale: ends(manager, lent)) == "pending_approval"
    assert taken(meanwhile=lambda sale: candles.owner.set_policy(policy())) == "pending_approval"
    for approvers in ("{role: owner}", "{role: manager, count: 2}"):
        candles.owner.set_policy(policy(approvers))
        assert taken() == "pending_approval"
    work()
    assert candles.paypal.refunded() == ["5.00", "6.00"]


def test_any_tool_with_one_amount_can_be_lowered(candles, clock):
    with_payees(candles)
    one = pay(candles.clerk, item("courier@example.com", "120.00", "A-1"))
    two = pay(candles.clerk, item("courier@example.com", "60.00"), item("designer@example.com", "70.00"))

    assert refusal(candles.manager.tries("offer", two, amount="10.00")) == (409, "no_single_amount")
    candles.manager.does("offer", one, amount="75.00")
    candles.clerk.does("accept_offer", one)
    clock.run(3)

    assert [row["amount"] for row in candles.paypal.ledger("payout")] == ["75.00"]


def test_an_expired_request_is_asked_again_once_without_its_approvals(candles, capture_id, clock):
    candles.owner.set_policy(policy("{role: manager, count: 2}"))
    action = candles.clerk.refund(capture_id, "120.00")
    candles.manager.does("approve", action)
    assert candles.clerk.tries("ask_again", action).status_code == 409
    clock.jump(days=8)
    sweep()
    assert candles.manager.tries("ask_again", action).status_code == 403

    later, again = (candles.clerk.does("ask_again", action) for _ in range(2))

    assert (later["id"], later["arguments"]) == (again["id"], action["arguments"])
    assert candles.owner.does("approve", later)["state"] == "pending_approval"
    candles.manager.does("approve", later)
    work()
    assert candles.paypal.refunded() == ["120.00"]


def test_a_promotion_does_not_bring_back_an_offer_as_an_approval(candles, capture_id):
    action = candles.clerk.refund(capture_id, "120.00")
    candles.manager.does("offer", action, amount="80.00")
    with candles.scope():
        for role in (Role.CLERK, Role.MANAGER):
            change_role(owner=candles.owner.member, member_id=candles.manager.member.pk, role=role)

    assert candles.clerk.does("accept_offer", action)["state"] == "pending_approval"
