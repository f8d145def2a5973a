"""A model that is nearly right: it must not change what was asked, pay twice, mislead, or cost a needless tap."""

import json
import os

import pytest

from agent.models import Mode, Step
from config.model_settings import BadSetting, ModelSettings
from merchants.jobs.scheduling import Queue
from tests.agent.chatting import CAPTURE, CONFIRM, EVERYTHING_WAITS, GOES_ON, Chat, badge, choose, propose, refund
from tests.scripted_model import calls, fails, says
from tests.workers import work

ANN, BOB = "ann@example.com", "bob@example.com"
ARABIC_DOWN = "النموذج متوقف"
TWO_PAYEES = f"Pay $5 to {ANN} for wicks and $6 to {BOB} for jars"


def payout(*items):
    return "create_payout", {"currency": "USD", "items": list(items)}


def item(recipient, amount, **more):
    return {"recipient": recipient, "amount": amount, **more}


def test_a_model_cannot_cut_drop_or_move_the_operators_text(candles, chat, model):
    candles.owner.set_policy(EVERYTHING_WAITS)
    dictated = f'Refund $5 of {CAPTURE} and tell the buyer: "we will never send a new one"'

    cut = propose(chat, model, dictated, refund("5", note_to_payer="send a new one"))
    dropped = propose(chat, model, dictated, refund("5"))
    moved = propose(chat, model, TWO_PAYEES, payout(item(BOB, "6", purpose="wicks"), item(ANN, "5", purpose="jars")))

    assert [one["arguments"].get("note_to_payer") for one in (cut, dropped)] == ["we will never send a new one"] * 2
    assert {one["recipient"]: one["purpose"] for one in moved["arguments"]["items"]} == {ANN: "wicks", BOB: "jars"}


def test_a_model_cannot_rename_a_payee_with_a_word_of_the_message(candles, chat, model):
    candles.owner.set_policy(EVERYTHING_WAITS)
    message, change = f"Change the address of payee {ANN} to {BOB}", {"address": ANN, "new_address": BOB}
    manager = Chat(candles.manager, chat.clock)

    for more in ({}, {"name": "address"}):
        propose(manager, model, message, ("update_payee", change | more))

    with candles.scope():
        assert [step.action.provenance for step in Step.objects.order_by("pk")] == ["own_words", "traced"]


def test_harmless_habits_cost_no_tap(candles, chat, model):
    candles.owner.set_policy(EVERYTHING_WAITS)
    cases = [
        (f"Refund $120 of {CAPTURE}", refund("120", CAPTURE.lower(), "usd", note_to_payer="", reason=" ")),
        (f"رجّع ١٢٠ دولار من {CAPTURE}", refund("١٢٠")),
        (f"Pay $5 to {ANN}", payout(item(ANN, "5", part_payment=False, invoice_ref=""))),
        (f"Pay $5 to {ANN}", payout(item(ANN, "5", category="supplier"))),
        (TWO_PAYEES, payout(item(BOB, 6), item(ANN.upper(), "5.0"))),
    ]

    assert [propose(chat, model, *case)["state"] for case in cases] == [GOES_ON] * len(cases)


def test_a_card_that_departs_from_the_message_says_so(candles, chat, model):
    candles.owner.set_policy(EVERYTHING_WAITS)
    ann, bob = item(ANN, "5"), item(BOB, "6")
    batches = [[item(ANN, "6"), item(BOB, "5")], [ann], [ann, bob, ann], [ann | {"part_payment": True}, bob]]

    for items in batches:
        action = propose(chat, model, TWO_PAYEES, payout(*items))
        assert (action["state"], "differs from what" in str(action["warnings"])) == (CONFIRM, True)


def test_a_quick_tap_does_not_let_one_request_pay_twice(candles, chat, model):
    """The card is confirmed before the planner looks again, and the model then makes the exact call as well."""
    candles.owner.set_policy("{version: 1, currencies: [USD], rules: [{id: all, when: {}, then: allow}]}")
    other = candles.sale()
    model.script(calls(refund("5")), calls(refund("5", other)))
    turn_id = chat.send(f"Refund $5 of {other}")
    work(Queue.PLANNER)
    work(Queue.DECIDER)
    (action,) = candles.clerk.get(f"chat/{turn_id}").json()["actions"]
    assert candles.clerk.tries("confirm", action, terms_hash=action["terms_hash"]).status_code == 200
    work(Queue.EXECUTOR)

    chat.finish(turn_id)

    assert candles.paypal.refunded() == ["5.00"]


def test_the_built_in_planner_does_not_redo_a_write_that_the_model_left_with_the_decider(candles, chat, model):
    model.script(calls(refund("5", note_to_payer="Sorry!")))
    turn_id = chat.send(f"Refund $5 of {CAPTURE}")
    work(Queue.PLANNER)
    choose(candles.owner, Mode.BUILT_IN)
    chat.clock.jump(seconds=1)
    work(Queue.PLANNER)

    assert [action["state"] for action in chat.finish(turn_id)["actions"]] == [CONFIRM]


def test_an_old_action_is_not_passed_off_as_a_new_one(candles, chat, model):
    model.script(calls(refund("5")), says("Done"), calls(refund("5")))
    chat.say(f"Refund $5 of {CAPTURE}")

    turn = chat.say(f"Refund $7 of {CAPTURE}")

    assert ("earlier request" in turn["reply"], "(Refund $7.00 of" in turn["reply"]) == (True, True)
    assert "earlier request" in candles.clerk.browser().get("/s/candles/chat").text


def test_a_fault_after_a_write_never_invites_the_same_request_again(candles, chat, model):
    other, filtered = candles.sale(), fails(400, {"error": {"code": "content_filter"}})
    another = candles.sale()
    model.script(calls(refund("5")), filtered, calls(refund("6", another)), fails(401))
    choose(candles.owner, Mode.MODEL_ONLY)

    done = chat.say(f"Refund $5 of {CAPTURE}")
    half_done = chat.say(f"Refund $6 of {another} and refund $7 of {other}")

    assert done["reply"] == f"Refund $5.00 of payment {CAPTURE}: Done."
    assert "not answering" in half_done["reply"]
    assert f"left undone: 1 (Refund $7.00 of payment {other})" in half_done["reply"]


def test_a_claim_cannot_hide_in_a_question_or_in_vague_words(chat, model):
    claims = [
        "I refunded $20 to Joan, anything else?",
        "Did you see that I refunded her?",
        "All sorted!",
        "تم، شيء آخر؟",
    ]
    model.script(*map(says, claims), says("How much should I refund?"))

    replies = [chat.say("Sort out Joan")["reply"] for _ in range(len(claims) + 1)]

    assert [("refunded" in reply, "nothing" in reply.lower()) for reply in replies[:-1]] == [(False, True)] * 4
    assert replies[-1] == "How much should I refund?"


def test_a_turn_ends_when_the_decider_cannot_read_its_step(candles, chat, model, monkeypatch, errors_logged):
    monkeypatch.setattr("agent.provenance.deciding.match", lambda *arguments: 1 / 0)
    model.script(calls(refund("5")))

    assert "Something went wrong" in chat.say(f"Refund $5 of {CAPTURE}")["reply"]
    assert (candles.paypal.writes(), len(errors_logged)) == ([], 1)
    errors_logged.clear()


def test_a_model_cannot_attach_files(candles, chat, model):
    files = [{"name": "proof.pdf", "sha256": "0" * 64}]
    evidence = {"dispute_id": "PP-D-12345", "evidence_type": "OTHER", "notes": "It was sent", "files": files}
    model.script(calls(("provide_dispute_evidence", evidence)))

    assert "proof.pdf" not in json.dumps(chat.say("Tell PayPal on PP-D-12345 that it was sent"))


def test_one_shops_messages_cannot_take_the_model_from_another(candles, souq, chat, model, clock):
    no_tools = fails(400, {"error": {"message": "Bad input: tools are not supported"}})
    model.script(no_tools)
    model.respond = lambda request: fails(500) if "poison" in str(request) else says("Hello")

    assert chat.say("poison")["planner"] == "offline"
    assert (badge(candles.clerk), badge(souq.clerk) == ARABIC_DOWN) == ("Model down", False)
    assert (Chat(souq.clerk, clock).say("Hello")["planner"], "tools" in model.requests[-1]) == ("model", True)


def test_an_outage_that_two_shops_meet_opens_the_breaker_for_all(candles, souq, chat, model, clock):
    model.respond = fails(503)
    chat.say("Hello")

    assert [Chat(souq.clerk, clock).say("Hello")["planner"] for _ in range(2)] == ["offline"] * 2
    assert (len(model.requests), badge(souq.clerk)) == (4, ARABIC_DOWN)


@pytest.mark.parametrize("url", ["localhost:8080", "http://", "http://[::1/v1", "http://localhost:80a0/v1"])
def test_an_unusable_address_is_refused_by_name(monkeypatch, url):
    monkeypatch.setenv("TILLGUARD_LLM_BASE_URL", url)

    with pytest.raises(BadSetting, match="TILLGUARD_LLM_BASE_URL"):
        ModelSettings.read(os.environ)
