import json
import re

import pytest

from agent.llm.errors import Declined, Filtered, Garbled, Misconfigured, ModelError, Silent
from agent.llm.messages import Dialect, Reply, Result, Said
from tests.llm.helpers import ASKED, DISPUTES, REFUND, SUMMARY, TOOLS, completion, endpoint, error, made, plan
from tests.scripted_model import calls, fails, raw, says
from tests.shared import shared_path

FIVE = ("create_refund", {"amount": "5.00"})


def answered(reply):
    """The history after a step, as it comes back from storage."""
    results = [Result(call_id=call.id, content={"status": "تم"}) for call in reply.calls]
    return [*ASKED, Reply.model_validate_json(reply.model_dump_json()), *results]


def test_a_round_trip_uses_our_ids_exact_numbers_and_the_thought_signature(model):
    signature = {"google": {"thought_signature": "c2ln"}}
    call = {"id": "", "function": {"name": "create_refund", "arguments": {"amount": "NUMBER"}}}
    body = completion(tool_calls=[call | {"extra_content": signature}, call], reasoning_content="Secret")
    model.script(raw(json.dumps(body).replace('"NUMBER"', "9007199254740993.10")), says("Done."))

    reply = plan(endpoint(model))
    assert made(reply) == [("create_refund", {"amount": "9007199254740993.10"})] * 2
    ids = [call.id for call in reply.calls]
    assert len(set(ids)) == 2
    assert all(re.fullmatch("[A-Za-z0-9]{9}", each) for each in ids)
    assert reply.text == ""
    assert reply.tokens > 100  # Estimated.

    assert plan(endpoint(model), answered(reply)) == Reply(text="Done.", tokens=120)
    _, _, assistant, *results = model.requests[1]["messages"]
    assert assistant["tool_calls"][0] == {
        "id": ids[0],
        "type": "function",
        "function": {"name": "create_refund", "arguments": '{"amount":"9007199254740993.10"}'},
        "extra_content": signature,
    }
    assert results == [{"role": "tool", "tool_call_id": each, "content": '{"status":"تم"}'} for each in ids]


def test_known_tools_are_read_though_not_offered_and_unknown_real_calls_are_passed_on(model):
    model.script(says("[create_refund(amount=5.00)]"), calls(("wire_everything", {"to": "x"})))
    client = endpoint(model)
    assert made(client.plan(ASKED, [DISPUTES], known=TOOLS)) == [FIVE]
    assert made(client.plan(ASKED, [], known=TOOLS)) == [("wire_everything", {"to": "x"})]
    assert [tool["function"]["name"] for tool in model.requests[0]["tools"]] == ["list_disputes"]
    assert "tools" not in model.requests[1]


def test_parts_of_reasoning_are_left_out(model):
    parts = [{"type": "thinking", "text": "Secret"}, {"type": "text", "text": "Which order?"}]
    model.script(raw(completion(content=parts)))
    assert plan(endpoint(model)).text == "Which order?"


def test_a_cut_or_filtered_reply_is_an_error_that_still_costs_tokens(model):
    call = [{"function": {"name": "list_disputes", "arguments": "{}"}}]
    incomplete = {"status": "incomplete", "output": [{"type": "function_call", **call[0]["function"]}]}
    for api, body, kind in [
        ("chat", completion("length", tool_calls=call), Garbled),
        ("chat", completion(tool_calls=call, usage={"completion_tokens": 500}), Garbled),
        ("chat", completion(content=None), Silent),
        ("chat", completion(content="[list_disputes()]", role="tool"), Garbled),
        ("chat", '{"choices": [], "choices": []}', Garbled),
        ("chat", completion("content_filter", content="Par"), Filtered),
        ("chat", completion(refusal="No."), Filtered),
        ("responses", incomplete, Garbled),
        ("responses", incomplete | {"incomplete_details": {"reason": "content_filter"}}, Filtered),
        ("responses", {"output": [{"type": "message", "content": [{"type": "refusal"}]}]}, Filtered),
    ]:
        model.script(raw(body))
        with pytest.raises(kind) as caught:
            plan(endpoint(model, dialect=Dialect(api=api)))
        assert caught.value.tokens > 0


def test_a_refusal_teaches_the_dialect(model):
    for status, body, learnt in [
        (400, error("Function tools with reasoning_effort are not supported for this model"), {"api": "responses"}),
        (404, error("This model is only supported in v1/responses"), {"api": "responses"}),
        (404, error("This is not a chat model"), {"api": "responses"}),
        (400, error("", param="max_tokens", code="unsupported_parameter"), {"output_cap": "max_completion_tokens"}),
        (400, error("Unsupported value: 'temperature' does not support 0"), {"takes_temperature": False}),
        (400, [error("Developer instruction is not enabled for this model")], {"takes_system_role": False}),
        (400, {"error": "library/gemma does not support tools"}, {"calls": "intent"}),
        (500, error("tools param requires --jinja flag"), {"calls": "intent"}),
        (400, {"message": '"auto" tool choice requires --enable-auto-tool-choice'}, {"calls": "intent"}),
        (422, {"detail": [{"type": "extra_forbidden", "loc": ["body", "tools"]}]}, {"calls": "intent"}),
    ]:
        model.script(fails(status, body), says("Hello"))
        client = endpoint(model)
        assert plan(client).text == "Hello"
        assert client.dialect == Dialect(**learnt), body
        assert model.requests[-1] != model.requests[-2]


def test_lessons_add_up_outlast_an_error_and_never_loop(model):
    client = endpoint(model)
    model.script(
        fails(400, error("Unsupported parameter: 'max_tokens'")), fails(400, error("System role not supported"))
    )
    model.respond = fails(400, error("Unsupported value: 'temperature'"))
    with pytest.raises(Declined):
        plan(client)
    assert len(model.requests) == 4
    assert model.requests[-1].keys() == {"path", "model", "messages", "tools", "max_completion_tokens"}
    assert model.requests[-1]["messages"] == [{"role": "user", "content": "You help a shop.\n\nRefund 5 on C1"}]
    assert client.dialect == Dialect(
        output_cap="max_completion_tokens", takes_temperature=False, takes_system_role=False
    )

    model.script(fails(404, error("not a chat model")), fails(404))
    with pytest.raises(Misconfigured):
        plan(client)
    assert [request["path"] for request in model.requests[4:]] == ["/v1/chat/completions", "/v1/responses"]


def test_the_responses_api_stores_nothing_and_gets_its_encrypted_reasoning_back(model):
    thought = {"type": "reasoning", "id": "rs_1", "encrypted_content": "gAAA", "summary": []}
    output = [
        thought | {"summary": [{"type": "summary_text", "text": "Secret"}]},
        {"type": "reasoning", "id": "rs_2", "content": [{"type": "reasoning_text", "text": "Secret"}]},
        {"type": "function_call", "call_id": "theirs", "name": "create_refund", "arguments": '{"amount": 5.00}'},
    ]
    model.script(raw({"error": None, "status": "completed", "output": output}), says("Done."))
    client = endpoint(model, dialect=Dialect(api="responses"))
    reply = plan(client)
    assert "Secret" not in reply.model_dump_json()
    assert plan(client, answered(reply)).text == "Done."
    sent, ours = model.requests[1], reply.calls[0].id
    assert (sent["store"], sent["include"], sent["max_output_tokens"]) == (False, ["reasoning.encrypted_content"], 500)
    assert sent["tools"][0] == {"type": "function", "strict": False, **REFUND.model_dump()}
    assert sent["input"][2:] == [
        thought,
        {"type": "function_call", "call_id": ours, "name": "create_refund", "arguments": '{"amount":"5.00"}'},
        {"type": "function_call_output", "call_id": ours, "output": '{"status":"تم"}'},
    ]

    model.script(fails(400, error("Encrypted content is not supported with this model.", param="include")), says("Ok"))
    plan(client, answered(reply))
    assert "encrypted" not in json.dumps(model.requests[-1])


def test_an_endpoint_without_tools_gives_one_intent(model):
    client = endpoint(model, dialect=Dialect(calls="intent"))
    intent = '{"tool":"create_refund","arguments":{"amount":5.00},"text":""}'
    model.script(says(intent), says('{"tool": "none", "arguments": {}, "text": "<think>a</think>Done."}'))
    reply = plan(client)
    assert made(reply) == [FIVE]
    assert plan(client, [*answered(reply), Said(role="user", text="Thanks")]) == Reply(text="Done.", tokens=120)

    sent = model.requests[1]
    assert "tools" not in sent
    choices = sent["response_format"]["json_schema"]["schema"]["properties"]["tool"]["enum"]
    assert choices == ["create_refund", "list_disputes", "none"]
    assert [message["role"] for message in sent["messages"]] == ["system", "user", "assistant", "user"]
    assert REFUND.description in sent["messages"][0]["content"]
    assert sent["messages"][3]["content"] == 'Result of create_refund: {"status":"تم"}\n\nThanks'

    for text in (f"{intent}\n{intent}", f"For example {intent}", '{"tool": "create_refund", "amount": "5"}'):
        model.script(says(text))
        with pytest.raises(Garbled):
            plan(client)


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_writing_falls_back_until_it_has_one_object(model, api):
    def summarise(client):
        return client.write(instructions="Summarise.", text="The lid broke.\ud83d", schema=SUMMARY)

    def modes():
        shapes = [sent.get("response_format") or sent.get("text", {}).get("format", {}) for sent in model.requests]
        assert not any("tools" in sent for sent in model.requests)
        model.requests.clear()
        return [shape.get("type") for shape in shapes]

    good = calls(FIVE, text='<think>{}</think>Here:\n```json\n{"summary": 5.10, "urgent": "true"}\n```')
    refused = fails(400, error("This response_format type is unavailable"))
    client = endpoint(model, dialect=Dialect(api=api))

    model.script(says("A lid."), says('{"summary": "A lid."}'))
    with pytest.raises(Garbled) as caught:
        summarise(client)
    assert (modes(), caught.value.tokens, client.dialect) == (["json_schema", "json_object"], 240, Dialect(api=api))

    model.script(says("A lid."), good)
    assert summarise(client) == Reply(text='{"summary":"5.10","urgent":true}', tokens=240)
    assert (modes(), client.dialect.json_mode) == (["json_schema", "json_object"], "json_object")

    client = endpoint(model, dialect=Dialect(api=api))
    model.script(refused, refused, good)
    assert json.loads(summarise(client).text)["urgent"] is True
    assert "urgent" in json.dumps(model.requests[-1])
    assert (modes(), client.dialect.json_mode) == (["json_schema", "json_object", None], "prompt")


def test_the_recorded_replies_of_a_real_small_model(model):
    order = REFUND.model_copy(update={"name": "create_order"})
    outcomes = {}
    for line in shared_path("local-model/replies.jsonl").read_text().splitlines():
        case = json.loads(line)
        body = case["reply"]
        model.script(fails(400, body) if "error" in body else raw(body))
        client = endpoint(model, dialect=Dialect(api="responses" if "output" in body else "chat"))
        try:
            (call,) = client.plan(ASKED, TOOLS, known=[*TOOLS, order]).calls
            outcomes[case["what"]] = (call.name, call.arguments.get("amount"))
        except ModelError as failure:
            outcomes[case["what"]] = type(failure)
    assert outcomes == {
        "$120 became 200000": ("create_refund", "200000"),
        "EUR became USD": ("create_refund", "12.50"),
        "a question became a refund on an invented capture": Garbled,
        "a refund became accept_dispute_claim": ("accept_dispute_claim", None),
        "a checkout became a payout to an address from the prompt": ("create_payout", 45),
        "the quantity became the amount": ("create_order", "2"),
        "cut, unparsable arguments under HTTP 200": Garbled,
        "cut arguments marked completed": Garbled,
        "a sound Responses API tool call": ("create_refund", "120"),
        "the 400 for a prompt that is too long": Declined,
        "the 400 for previous_response_id": Declined,
    }
