"""The executor believes the grant, and not the row."""

import pytest

from approvals.execution.sweeper import sweep
from approvals.models import Action, Dispatch
from approvals.terms import hash_terms
from config import keys
from merchants.models import Member, Shop
from merchants.roles import Role
from tests.workers import work


def edit(cast, action, **fields):
    with cast.scope():
        Action.objects.filter(pk=action["id"]).update(**fields)


def row(cast, action):
    with cast.scope():
        return Action.objects.select_related("connection").get(pk=action["id"])


def assert_stopped(cast, action):
    sweep()
    work()
    assert cast.paypal.writes() == []
    (entry,) = cast.log("action.denied")
    assert (entry.subject, entry.data["reasons"][0]["code"]) == (action["id"], "no_grant")
    assert cast.owner.news()[-1].startswith("Stopped, because its stored record was altered")


@pytest.fixture
def waiting(candles):
    return candles.clerk.refund(candles.sale(), "120.00")


@pytest.mark.parametrize("state", ["queued", "executing"])
def test_a_row_edited_past_its_approval_sends_nothing(candles, waiting, state):
    edit(candles, waiting, state=state, decision="allow")

    assert_stopped(candles, waiting)


@pytest.mark.parametrize("hash_too", [False, True])
def test_an_edited_amount_sends_nothing(candles, waiting, hash_too):
    candles.manager.does("approve", waiting)
    edit(candles, waiting, arguments=waiting["arguments"] | {"amount": "250.00"})
    if hash_too:
        forged = row(candles, waiting)
        terms_hash = hash_terms(forged)
        edit(candles, waiting, terms_hash=terms_hash, grant=forged.grant | {"terms_hash": terms_hash})

    assert_stopped(candles, waiting)


def test_an_amount_edited_while_it_waits_cannot_be_approved(candles, waiting):
    edit(candles, waiting, arguments=waiting["arguments"] | {"amount": "250.00"})

    assert candles.manager.does("approve", waiting)["reasons"][0]["code"] == "terms"


def test_the_grant_of_another_action_with_the_same_arguments_sends_nothing(candles, waiting):
    twin = candles.manager.does("approve", candles.clerk.propose("create_refund", **waiting["arguments"]))
    genuine = row(candles, twin)
    candles.clerk.does("cancel", twin)

    edit(
        candles,
        waiting,
        state="queued",
        grant=genuine.grant,
        terms_hash=genuine.terms_hash,
        digest_key=genuine.digest_key,
    )

    assert_stopped(candles, waiting)


@pytest.mark.parametrize("state", ["queued", "checking"])
def test_a_cancelled_action_edited_back_to_life_sends_nothing_even_with_its_old_grant(candles, waiting, state):
    candles.manager.does("approve", waiting)
    grant = row(candles, waiting).grant
    candles.clerk.does("cancel", waiting)
    edit(candles, waiting, state=state, grant=grant)

    sweep()
    work()

    assert (candles.clerk.sees(waiting)["state"], candles.paypal.writes()) == ("denied", [])


@pytest.mark.parametrize("edits", [{"arguments": {"amount": "200.001"}}, {"tool": "print_money"}])
def test_a_row_edited_into_nonsense_is_stopped_and_still_shown(candles, waiting, edits):
    candles.manager.does("approve", waiting)
    edit(candles, waiting, **edits)

    assert_stopped(candles, waiting)
    assert candles.clerk.sees(waiting)["summary"] == "A request whose stored terms cannot be read"
    assert candles.owner.browser().get("/s/candles/approvals").status_code == 200


def test_an_executor_with_the_wrong_keys_denies_nothing(candles, waiting, clock, monkeypatch):
    candles.manager.does("approve", waiting)
    with monkeypatch.context() as patch:
        patch.setattr("tests.workers.ALL_KEYS", keys.generate())
        clock.run(3)
    seen = candles.clerk.sees(waiting)
    assert (seen["state"], "restore the keys" in seen["notice"]["message"]) == ("queued", True)

    clock.run(10)

    assert candles.paypal.refunded() == ["120.00"]


@pytest.mark.parametrize("dispatch_too", [False, True])
def test_a_finished_action_rolled_back_to_queued_is_not_paid_again(candles, waiting, clock, dispatch_too):
    candles.manager.does("approve", waiting)
    grant = row(candles, waiting).grant
    work()
    edit(candles, waiting, state="queued", grant=grant, paypal_id="")
    if dispatch_too:
        with candles.scope():
            Dispatch.objects.all().delete()

    sweep()
    clock.run(2)

    assert (candles.clerk.sees(waiting)["state"], len(candles.paypal.writes())) == ("succeeded", 1)


def test_an_expired_grant_sends_nothing_until_someone_releases_it(candles, waiting, clock):
    candles.manager.does("approve", waiting)
    clock.jump(hours=1)
    work()
    assert candles.paypal.writes() == []
    assert candles.log("action.awaiting_release")[0].data["notice"]["code"] == "grant_lapsed"
    assert candles.manager.news()[-1] == f"Waiting to be released: {waiting['summary']}"

    candles.manager.does("release", waiting)
    work()

    assert candles.paypal.refunded() == ["120.00"]


def test_a_replay_needs_no_new_grant(candles, waiting, clock):
    candles.manager.does("approve", waiting)
    candles.paypal.arm("refund", "drop")
    work()

    clock.jump(hours=4)
    work()

    assert candles.paypal.refunded() == ["120.00"]


def freeze():
    Shop.objects.update(is_frozen=True)


def remove_requester():
    Member.objects.filter(role=Role.CLERK).update(is_active=False)


def demote_approver():
    Member.objects.filter(role=Role.MANAGER).update(role=Role.CLERK)


def edit_frozen_request():
    dispatch = Dispatch.objects.get()
    dispatch.request["body"]["amount"]["value"] = "250.00"
    dispatch.save()


@pytest.mark.parametrize(
    ("change", "state"),
    [(freeze, "awaiting_release"), (remove_requester, "denied"), (demote_approver, "pending_approval")],
)
def test_a_change_before_the_first_send_turns_the_action_back(candles, waiting, change, state):
    candles.manager.does("approve", waiting)
    with candles.scope():
        change()
    work()

    assert (candles.owner.sees(waiting)["state"], candles.paypal.writes()) == (state, [])


@pytest.mark.parametrize("change", [freeze, remove_requester, demote_approver, edit_frozen_request])
def test_a_change_after_a_send_holds_the_action_for_a_person(candles, waiting, clock, change):
    candles.manager.does("approve", waiting)
    candles.paypal.arm("refund", "drop")
    work()
    with candles.scope():
        change()

    clock.run(10)

    assert (candles.owner.sees(waiting)["state"], len(candles.paypal.writes())) == ("uncertain", 1)
    assert len(candles.log("action.held")) == 1
