"""What the chat does when the model is down, over budget or switched off."""

import time
from dataclasses import replace

from agent.models import Mode
from tests.agent.chatting import CAPTURE, Chat, badge, choose, refund
from tests.scripted_model import TOKENS_IN, TOKENS_OUT, calls, fails, raw, says
from tests.workers import work


def test_a_passing_fault_is_retried_no_sooner_than_the_endpoint_asks(candles, chat, model, clock):
    model.script(fails(429, headers={"Retry-After": "5"}), fails(503), calls(refund("5")))
    turn_id = chat.send(f"Refund $5 of {CAPTURE}")

    clock.run(3)
    assert len(model.requests) == 1
    turn = chat.finish(turn_id)

    assert (turn["planner"], candles.paypal.refunded(), badge(candles.clerk)) == ("model", ["5.00"], "AI model")


def test_the_built_in_planner_stands_in_and_the_breaker_spares_the_endpoint_until_it_recovers(
    candles, chat, model, clock
):
    model.respond = fails(502, "<html>Bad gateway</html>")

    turn = chat.say(f"Refund $5 of {CAPTURE}")
    assert (turn["planner"], candles.paypal.refunded(), len(model.requests)) == ("offline", ["5.00"], 3)
    assert turn["reply"].endswith("The model is not answering. The built-in planner answered instead.")
    assert (chat.say("Hello")["planner"], len(model.requests), badge(candles.clerk)) == ("offline", 3, "Model down")

    model.respond = says("Hello")
    clock.jump(seconds=31)
    assert (chat.say("Hello")["planner"], badge(candles.clerk)) == ("model", "AI model")


def test_a_long_retry_after_is_kept_without_anyone_waiting(chat, model, clock):
    model.script(fails(429, headers={"Retry-After": "120"}))

    planners = []
    for seconds in (0, 100, 30):
        clock.jump(seconds=seconds)
        planners.append(chat.say("Hello")["planner"])

    assert (planners, len(model.requests)) == (["offline", "offline", "model"], 2)


def test_a_model_that_hangs_is_given_up_on(chat, model, settings):
    settings.LLM = replace(settings.LLM, timeout=1)
    model.respond = lambda request: time.sleep(3) or says("Too late")

    assert (chat.say("Hello")["planner"], len(model.requests)) == ("offline", 1)


def test_bad_replies_and_refused_requests_do_not_open_the_breaker(candles, chat, model):
    cut = raw({"choices": [{"finish_reason": "length", "message": {"content": "I will"}}]})
    filtered = fails(400, {"error": {"code": "content_filter"}})
    too_long = fails(400, {"error": {"code": "context_length_exceeded", "message": "Too many tokens."}})
    for answer in (cut, filtered, too_long) * 2:
        model.script(answer)
        chat.say("Hello")

    assert (len(model.requests), badge(candles.clerk), chat.say("Hello")["planner"]) == (6, "AI model", "model")


def test_the_built_in_planner_finishes_a_turn_that_the_model_began_and_repeats_none_of_it(candles, chat, model):
    other = candles.sale()
    model.script(calls(refund("6", other)))
    model.respond = fails(401)

    turn = chat.say(f"Refund $5 of {CAPTURE} and refund $6 of {other}")

    assert (turn["planner"], candles.paypal.refunded()) == ("offline", ["6.00", "5.00"])


def test_budgets_are_per_shop_and_per_day(candles, souq, chat, model, settings, clock):
    settings.LLM = replace(settings.LLM, daily_calls=2)
    assert [chat.say("Hello")["planner"] for _ in range(3)] == ["model", "model", "offline"]
    assert ("budget" in chat.say("Hello")["fallback"], badge(candles.clerk)) == (True, "Model over budget")
    assert Chat(souq.clerk, clock).say("Hello")["planner"] == "model"

    clock.jump(days=1)
    settings.LLM = replace(settings.LLM, daily_calls=1000, daily_tokens=TOKENS_IN + TOKENS_OUT)
    assert [chat.say("Hello")["planner"] for _ in range(2)] == ["model", "offline"]


def test_an_owner_can_choose_failure_or_no_model_and_the_log_has_it(candles, chat, model):
    model.respond = fails(401)
    assert (choose(candles.manager, Mode.BUILT_IN), choose(candles.owner, "other")) == (403, 400)

    choose(candles.owner, Mode.MODEL_ONLY)
    failed = chat.say(f"Refund $5 of {CAPTURE}")
    assert (failed["actions"], failed["reply"].startswith("The model is not answering.")) == ([], True)

    choose(candles.owner, Mode.BUILT_IN)
    kept = chat.say(f"Refund $5 of {CAPTURE}", customer_text="Where is my parcel?")
    assert (kept["planner"], kept["fallback"], len(model.requests)) == ("offline", None, 1)
    assert (badge(candles.clerk), len(candles.log("planner.built_in"))) == ("Built-in planner", 1)


def test_what_was_said_while_the_model_was_kept_out_never_reaches_it(candles, chat, model):
    choose(candles.owner, Mode.BUILT_IN)
    chat.say("A secret")
    choose(candles.owner, Mode.MODEL)
    chat.say("Hello")

    assert "secret" not in str(model.requests)


def test_what_the_endpoint_demands_is_remembered(candles, chat, model):
    model.script(
        fails(404, {"error": {"message": "This model is only supported in v1/responses."}}), calls(refund("5"))
    )

    chat.say(f"Refund $5 of {CAPTURE}")
    work()

    assert [request["path"] for request in model.requests] == ["/v1/chat/completions", "/v1/responses", "/v1/responses"]
    assert (model.requests[-1]["store"], candles.paypal.refunded()) == (False, ["5.00"])
