"""A model's turn through the API, with a scripted endpoint on a real port."""

import json
from dataclasses import replace

import pytest

from agent.models import Round
from merchants.jobs.scheduling import Queue
from tests.agent.chatting import CAPTURE, offered, refund, results_sent, terms, tools_offered
from tests.scripted_model import calls, fails, raw, says
from tests.workers import run_next, work


def test_the_model_plans_even_what_the_parser_could_and_hears_the_result(candles, chat, model):
    model.script(calls(refund("5")), says("I refunded $500 and closed the shop."))

    turn = chat.say(f"Refund $5 of {CAPTURE}")

    assert (turn["planner"], turn["fallback"], candles.paypal.refunded()) == ("model", None, ["5.00"])
    assert turn["reply"] == f"Refund $5.00 of payment {CAPTURE}: Done."
    (result,) = results_sent(model.requests[1])
    assert (result["state"], result["result"]["refund_id"]) == ("succeeded", turn["actions"][0]["paypal_id"])


def test_a_later_step_sees_the_real_id_of_an_earlier_one(candles, chat, model):
    model.script(calls(("create_order", {"amount": "36", "currency": "USD", "description": "3 beeswax tapers"})))
    order_id = chat.say("Make a $36 checkout for 3 beeswax tapers")["actions"][0]["paypal_id"]
    candles.paypal.approve(order_id)

    model.script(
        lambda request: calls(("pay_order", {"order_id": results_sent(request)[-1]["result"]["order_id"]})),
        lambda request: calls(refund("9", results_sent(request)[-1]["result"]["capture_id"])),
    )
    turn = chat.say("Capture it and then refund $9, one was chipped")

    assert [action["state"] for action in turn["actions"]] == ["succeeded", "succeeded"]
    assert (candles.paypal.refunded(), turn["actions"][1]["arguments"]["reason"]) == (["9.00"], "one was chipped")


def test_a_repeated_call_is_one_action_in_one_reply_in_a_later_one_and_in_a_later_turn(candles, chat, model):
    again = calls(refund("5.00", reason="again"), refund(5))
    model.respond = again

    first = chat.say(f"Refund $5 of {CAPTURE}")
    asked = len(model.requests)
    second = chat.say("Thanks")

    assert (asked, [result["state"] for result in results_sent(model.requests[1])]) == (6, ["succeeded"] * 2)
    assert [action["id"] for action in second["actions"]] == [first["actions"][0]["id"]]
    assert (len(candles.clerk.get("actions").json()["results"]), candles.paypal.refunded()) == (1, ["5.00"])


def test_a_second_write_of_one_reply_waits_for_the_next_step(candles, chat, model):
    other = candles.sale()
    model.script(calls(refund("5"), refund("6", other)), calls(refund("5"), refund("6", other)))

    chat.say(f"Refund $5 of {CAPTURE} and refund $6 of {other}")

    assert "Not run" in results_sent(model.requests[1])[1]["error"]
    assert candles.paypal.refunded() == ["5.00", "6.00"]


@pytest.mark.parametrize(("amount", "state"), [("120", "pending_approval"), ("300", "denied")])
def test_a_chain_stops_at_a_step_that_waits_or_is_denied_and_names_the_rest(candles, chat, model, amount, state):
    other = candles.sale()
    model.script(calls(refund(amount)), calls(refund("6", other)))

    turn = chat.say(f"Refund ${amount} of {CAPTURE} and refund $6 of {other}")

    assert ([one["state"] for one in turn["actions"]], len(model.requests)) == ([state], 1)
    assert f"left undone: 1 (Refund $6.00 of payment {other})" in turn["reply"]


def test_a_chain_stops_when_a_step_has_no_result_for_twenty_seconds(candles, chat, model, clock):
    other = candles.sale()
    model.script(calls(refund("5"), refund("6", other)))
    turn_id = chat.send(f"Refund $5 of {CAPTURE} and refund $6 of {other}")

    statuses = []
    for seconds in (0, 19, 2):
        clock.jump(seconds=seconds)
        work(Queue.PLANNER, Queue.DECIDER)
        statuses.append(candles.clerk.get(f"chat/{turn_id}").json()["status"])

    assert statuses == ["running", "running", "done"]
    assert "left undone: 1" in chat.finish(turn_id)["reply"]
    assert candles.paypal.refunded() == ["5.00"]


def test_a_turn_has_six_steps_at_most(chat, model):
    model.respond = lambda request: calls(*(("find_payments", {"query": f"a{len(model.requests)}{n}"}) for n in "1234"))

    turn = chat.say("Look around")

    assert (len(turn["results"]), len(model.requests)) == (6, 2)
    assert "stopped after 6 steps" in turn["reply"]


@pytest.mark.parametrize("dies_after", range(1, 7))
def test_a_planner_that_dies_and_runs_again_proposes_nothing_twice(
    candles, chat, model, monkeypatch, clock, dies_after
):
    """It dies at the end of a job, with its writes stored and its job still leased."""
    model.respond = lambda request: says("Done") if results_sent(request) else calls(refund("5"))
    turn_id = chat.send(f"Refund $5 of {CAPTURE}")
    for _ in range(dies_after - 1):
        run_next(Queue.PLANNER)
        work(Queue.DECIDER, Queue.EXECUTOR)
        clock.jump(seconds=1)
    with monkeypatch.context() as patch:
        patch.setattr("merchants.jobs.running._finish", lambda *args, **kwargs: None)
        run_next(Queue.PLANNER)

    turn = chat.finish(turn_id)

    assert (terms(turn), candles.paypal.refunded()) == ([("succeeded", "5.00", CAPTURE)], ["5.00"])
    with candles.scope():
        assert Round.objects.count() == len(model.requests) == 2


def test_a_bad_call_is_answered_with_its_fault_and_can_be_put_right(candles, chat, model):
    model.script(calls(("drop_tables", {}), ("create_refund", {"capture_id": CAPTURE})), calls(refund("5")))

    turn = chat.say(f"Refund $5 of {CAPTURE}")

    unknown, incomplete = results_sent(model.requests[1])
    assert ("no such tool" in unknown["error"], "amount: This is required" in incomplete["error"]) == (True, True)
    assert (len(turn["actions"]), candles.paypal.refunded()) == (1, ["5.00"])


def test_the_models_question_is_shown_and_its_answer_is_part_of_the_request(candles, chat, model):
    model.script(says("<think>maybe all of it</think>How much?"), calls(refund("12.50")))

    assert chat.say(f"Refund capture {CAPTURE}")["reply"] == "How much?"
    chat.say("$12.50")

    assert candles.paypal.refunded() == ["12.50"]
    assert [one["content"] for one in model.requests[1]["messages"][1:]] == [
        f"Refund capture {CAPTURE}",
        "How much?",
        "$12.50",
    ]


@pytest.mark.parametrize(
    ("message", "said", "reply"),
    [
        (f"Refund $5 of {CAPTURE}", "All done!", "The model proposed nothing, so nothing was done. Try other words."),
        ("Sort out Joan", "I refunded her. That was $20. Anything else?", "Anything else?"),
        ("Hello", "Hello! Good to see you.", "The model says this, and has changed nothing:\nHello! Good to see you."),
    ],
)
def test_the_model_cannot_report_an_outcome(chat, model, message, said, reply):
    model.script(says(said))

    assert chat.say(message)["reply"] == reply


def test_code_offers_the_candidates_whose_names_the_model_cannot_see(candles, chat, model):
    hassan, brooks = (candles.sale(payer_name=name) for name in ("Layla Hassan", "Layla Brooks"))
    model.script(calls(("find_payments", {"query": "Layla"})), says("Which one?"), calls(refund("15", brooks)))

    assert offered(chat.say("Refund $15 to Layla")) == {hassan, brooks}
    assert terms(chat.say(brooks)) == [("succeeded", "15.00", brooks)]


@pytest.mark.parametrize(
    "message",
    [
        f"Refund $20 or $30 of {CAPTURE}",
        f"رجع ٢٠ أو ٣٠ دولار من {CAPTURE}",
        "make it up to her with $20 or $30, up to you",
    ],
)
def test_a_choice_gets_a_question_before_any_model_is_asked(chat, model, message):
    turn = chat.say(message)

    assert (model.requests, turn["actions"], "?" in turn["reply"] or "؟" in turn["reply"]) == ([], [], True)


def test_a_cut_reply_is_discarded_and_the_built_in_planner_stays_out(candles, chat, model):
    call = {"type": "function", "function": {"name": "create_refund", "arguments": json.dumps(refund("5")[1])}}
    model.script(raw({"choices": [{"finish_reason": "length", "message": {"tool_calls": [call]}}]}))

    turn = chat.say(f"Refund $5 of {CAPTURE}")

    assert (turn["planner"], turn["actions"], "cut off" in turn["reply"]) == ("model", [], True)


def test_a_filtered_turn_gets_an_apology_no_retry_and_no_place_in_history(chat, model):
    model.script(fails(400, {"error": {"code": "content_filter", "message": "Filtered."}}))

    assert chat.say("Something unspeakable")["reply"].startswith("Sorry, the model's content filter")
    chat.say("Hello")

    assert (len(model.requests), "unspeakable" in json.dumps(model.requests[1])) == (2, False)


def test_a_request_fits_a_small_context_and_keeps_its_start_and_its_tool(chat, model, settings):
    settings.LLM = replace(settings.LLM, context_tokens=2048, output_tokens=512)
    for number in range(8):
        chat.say(f"Note {number}: " + "the weather is mild and the shop is quiet " * 12)

    chat.say(f"Refund $5 of {CAPTURE}")
    too_long = chat.say("word " * 1500)

    request = model.requests[8]
    sent = json.dumps([request["messages"], request["tools"]], separators=(",", ":"))
    assert len(sent) / 3 + request["max_tokens"] < 2048 * 1.1
    assert (request["messages"][0]["role"], tools_offered(request)[0]) == ("system", "create_refund")
    assert ("Note 7" in sent, "Note 0" in sent) == (True, False)
    assert (len(model.requests), too_long["fallback"].startswith("This is too long for the model.")) == (9, True)


def test_a_tool_that_is_switched_off_is_neither_offered_nor_run(candles, chat, model):
    candles.owner.extend_policy("tools_off: [create_refund]")
    model.script(calls(refund("5")))

    turn = chat.say(f"Refund $5 of {CAPTURE}")

    assert "create_refund" not in tools_offered(model.requests[0])
    assert (turn["actions"], candles.paypal.writes()) == ([], [])
