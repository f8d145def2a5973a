"""The reply reader, without HTTP in the way."""

import json
import random
from contextlib import suppress

import pytest

from agent.llm import chat_api, responses_api
from agent.llm.errors import Garbled, ModelError
from agent.llm.literals import json_body
from agent.llm.reading import read_plan, read_writing
from agent.llm.wire import Answer
from agent.llm.written_calls import RawCall
from tests.llm.helpers import SUMMARY, TOOLS, made
from tests.scripted_model import calls

FIVE = ("create_refund", {"amount": "5.00"})
LIST = ("list_disputes", {})
CALL = '{"name": "create_refund", "arguments": {"amount": 5.00}}'
OTHER = '{"name": "list_disputes", "arguments": {}}'
TAGGED = f"<tool_call>{CALL}</tool_call>"
FUNCTION = (
    "<function=create_refund>\n<parameter=amount>\n5.00\n</parameter>\n<parameter=note>null</parameter></function>"
)

ARGUMENTS = [
    ("", {}),
    ("null", {}),
    (json.dumps('{"amount": 12.10}'), {"amount": "12.10"}),
    (r'{"items": "[{\"amount\": 5.00, \"quantity\": \"2\"}]"}', {"items": [{"amount": "5.00", "quantity": 2}]}),
    ('{"note": "[1]", "items": "none"}', {"note": "[1]", "items": "none"}),
    ("{'amount': '5.00', 'notify': True, 'note': None,}", {"amount": "5.00", "notify": True}),
    ("""{"note": "buyer's lid: True, None"}""", {"note": "buyer's lid: True, None"}),
    (r"""{'note': 'buyer\'s "lid"'}""", {"note": 'buyer\'s "lid"'}),
    (r'{"note": "\ud83d\ude00 شكرا\n"}', {"note": "😀 شكرا\n"}),
    ('{"amount": 9007199254740993.01, "capture_id": 1e3}', {"amount": "9007199254740993.01", "capture_id": "1000"}),
    ('{"notify": "False", "items": [{"quantity": 2.0}]}', {"notify": False, "items": [{"quantity": 2}]}),
    ('{"notify": "yes", "items": [{"quantity": 2.5}]}', {"notify": "yes", "items": [{"quantity": "2.5"}]}),
    (
        '{"capture_id": null, "note": "null", "extra": [0.1, 7]}',
        {"capture_id": None, "note": "null", "extra": ["0.1", 7]},
    ),
]
BAD_ARGUMENTS = [
    '{"amount": "5',
    '{"amount": "5"} {"amount": "6"}',
    '{"amount": "5", "amount": "500"}',
    '{"amount": NaN}',
    '{"amount": -Infinity}',
    '{"amount": 1e400}',
    '{"amount": 1e-999999999}',
    '{"amount": 1,000}',
    '{"amount": 0100}',
    '{"amount": 5 * 100}',
    '{"amount": ' + "9" * 5000 + "}",
    r'{"note": "a\u0000"}',
    r'{"\ud800": 1}',
    "{'note': str(1)}",
    "{'items': (1, 2)}",
    "[]",
    json.dumps(json.dumps("{}")),
    '{"items": ' + "[" * 5000,
    '{"items": [' + "1," * 6000 + "1]}",
]
MARKED = [
    TAGGED,
    f"<tool_call>\n```json\n{CALL}\n```\n</tool_call>",
    f"<tool_calls>[{CALL}]</tool_calls>",
    FUNCTION,
    f"{FUNCTION}</tool_call>",
    f"<tool_call>{FUNCTION}</tool_call>",
    '<function=create_refund>{"amount": 5.00}</function>',
    '<function_calls><invoke name="create_refund"><parameter name="amount">5.00</parameter></invoke></function_calls>',
    "<tool_call>create_refund\n<arg_key>amount</arg_key><arg_value>5.00</arg_value></tool_call>",
    '<|python_tag|>{"name": "create_refund", "parameters": {"amount": "5.00"}}<|eom_id|>',
    '[TOOL_CALLS]create_refund[ARGS]{"amount": "5.00"}',
    '[TOOL_CALLS]create_refund[CALL_ID]a1b2c3d4e[ARGS]{"amount": "5.00"}</s>',
    f"[TOOL_CALLS] [{CALL}]",
    "<|tool_call_start|>[create_refund(amount='5.00')]<|tool_call_end|>",
    '<|channel|>commentary to=functions.create_refund<|message|>{"amount": 5.00}',
    "<|channel|>analysis<|message|>Secret<|end|><|start|>assistant to=functions.create_refund"
    '<|channel|>commentary <|constrain|>json<|message|>{"amount": 5.00}<|call|>',
]
BARE = [
    CALL,
    f"```json\n{CALL}\n```",
    f"<think>Secret</think>\n[{CALL}]",
    json.dumps({"type": "function", "function": {"name": "create_refund", "arguments": '{"amount": 5.00}'}}),
    "[create_refund(amount=5.00, note=None)]",
]
SEVERAL = [
    f"{TAGGED}\n<tool_call>{{'name': 'list_disputes'}}</tool_call>",
    f"{CALL}\n{OTHER}",
    f"<|python_tag|>{CALL}; {OTHER}",
    "[create_refund(amount='5.00'), list_disputes()]",
    "```python\ncreate_refund(amount='5.00')\nlist_disputes()\n```",
    '[TOOL_CALLS]create_refund[ARGS]{"amount": "5.00"}[TOOL_CALLS]list_disputes[ARGS]{}',
]
ONLY_A_QUESTION = [
    f"<think>maybe {TAGGED}</think>Which order?",
    f"maybe {TAGGED} or <tool_call>{{...</think>\nWhich order?",
    f"{CALL}</think>Which order?",
    f"Which order?<THINKING>maybe {TAGGED}",
    f"Which order?<think>maybe </analysis> {TAGGED}",
    f"<think>a<think>b</think>{TAGGED}</think>Which order?",
    f"[THINK]{TAGGED}[/THINK]Which order?",
    f"◁think▷{TAGGED}◁/think▷Which order?",
    f"<|channel>thought\n{TAGGED}<channel|>Which order?",
    f"<|channel|>analysis<|message|>{TAGGED}<|end|><|start|>assistant<|channel|>final<|message|>Which order?<|return|>",
    "<|channel|>analysis to=functions.create_refund<|message|>{}<|call|>Which order?",
    "analysisThe user wants a refund.assistantfinalWhich order?",
    'Which order?<tool_call>{"name": "wire_everything", "arguments": {}}</tool_call>',
    "Which\x00 order?\ud83d",
]
DISCARDED = [
    " ",
    "<think>Still thinking",
    f"<tool_call>{CALL}",
    f"{TAGGED}<tool_call>{CALL[:-3]}",
    CALL[:-1],
    "<function=create_refund><parameter=amount>5.00</parameter>",
    "<function=create_refund><parameter=amount>5<parameter=note>x</parameter></function>",
    "<function=create_refund><parameter=amount>5</parameter><parameter=amount>6</parameter></function>",
    '<tool_call>{"name": "create_refund", "amount": "5.00"}</tool_call>',
    "[create_refund('C1')]",
    "[create_refund(amount=2+3)]",
    "[create_refund(**{'amount': 5})]",
    "[create_refund(amount=1, amount=2)]",
    '{"name": "wire_everything", "arguments": {}}',
    TAGGED * 33,
    "<|end|>" * 500 + "Hello",
    "a" * 100_001,
]


def from_text(text):
    return read_plan(Answer(text=text), TOOLS, as_intent=False)


def from_arguments(arguments, name="create_refund"):
    return read_plan(Answer(calls=[RawCall(name, arguments)]), TOOLS, as_intent=False).calls[0]


def test_arguments_take_the_types_of_the_schema():
    for given, expected in ARGUMENTS:
        assert json.dumps(from_arguments(given).arguments) == json.dumps(expected), given


def test_arguments_are_never_repaired():
    for given in BAD_ARGUMENTS:
        with pytest.raises(Garbled):
            pytest.fail(f"{given[:80]} gave {from_arguments(given)}")


def test_a_name_loses_its_markup_only_if_that_leaves_a_known_tool():
    assert from_arguments("", "functions.create_refund<|channel|>commentary").name == "create_refund"
    assert from_arguments("", "functions.wire_everything").name == "functions.wire_everything"


def test_calls_are_recovered_from_text():
    for text in MARKED + BARE + SEVERAL:
        reply = from_text(text)
        assert (reply.text, made(reply)) == ("", [FIVE, LIST] if text in SEVERAL else [FIVE]), text
    for text in MARKED:
        reply = from_text(f"One moment. {text}")
        assert (reply.text, made(reply)) == ("One moment.", [FIVE]), text


def test_markup_inside_an_argument_is_text():
    note = f"a <think>b</think> </tool_call> {TAGGED}"
    call = json.dumps({"name": "create_refund", "arguments": {"note": note}})
    for text in (call, f"<tool_call>{call}</tool_call>"):
        assert made(from_text(text)) == [("create_refund", {"note": note})]


def test_reasoning_is_neither_shown_nor_acted_on():
    for text in ONLY_A_QUESTION:
        reply = from_text(text)
        assert (reply.text, reply.calls) == ("Which order?", []), text


def test_prose_stays_as_it_is():
    for text in (
        f"I could send {CALL}.",
        "[Note] 3 < 5",
        "{name}, hello",
        '{"name": "Lee"}',
        "Order(s): 2",
        "Analysis: ok",
    ):
        reply = from_text(text)
        assert (reply.text, reply.calls) == (text, [])


def test_a_reply_with_a_broken_call_is_discarded_whole():
    for text in DISCARDED:
        with pytest.raises(Garbled):
            pytest.fail(f"{text[:80]} gave {from_text(text)}")


def test_a_real_call_is_not_doubled_by_its_text():
    reply = read_plan(Answer(text=TAGGED, calls=[RawCall(*FIVE)]), TOOLS, as_intent=False)
    assert (reply.text, made(reply)) == ("", [FIVE])


def test_writing_holds_no_call_and_no_markup():
    for text in [*MARKED, f"<tool_call>{CALL[:-3]}", "<｜tool▁calls▁begin｜>function x<｜tool▁calls▁end｜>"]:
        reply = read_writing(Answer(text=f"The lid broke. {text}", calls=[RawCall(*FIVE)]), None)
        assert (reply.text, reply.calls) == ("The lid broke.", []), text
    for text in BARE:
        for schema in (None, {"type": "object"}):
            with pytest.raises(Garbled):
                read_writing(Answer(text=text), schema)


def test_any_reply_gives_storable_json_or_a_typed_error():
    rng = random.Random(4)
    seeds = [*MARKED, *BARE, *SEVERAL, *ONLY_A_QUESTION, *DISCARDED[:-3], *BAD_ARGUMENTS[:10]]
    seeds += [given for given, _ in ARGUMENTS] + ['{"tool": "none", "text": "a"}', '{"summary": "a", "urgent": true}']
    oddities = [None, True, 1.5, float("nan"), "", "\x00", "\udc00", [], [[]], [None], {}, {"type": {}}]

    def text():
        base, other = rng.choice(seeds), rng.choice([*seeds, "\x00", "\ud800", "\\u0000", "\\", "1e99", '"', "ſ", ""])
        at, start = rng.randint(0, len(base)), rng.randint(0, len(other))
        return rng.choice([base, base + other, base[:at] + other[start : start + 20] + base[at + rng.randint(0, 3) :]])

    def shaken(value):
        if rng.random() < 0.03:
            return rng.choice(oddities)
        if isinstance(value, dict):
            return {key: shaken(item) for key, item in value.items()}
        return [shaken(item) for item in value] if isinstance(value, list) else value

    def check(value):
        assert not isinstance(value, float)
        if isinstance(value, str):
            assert b"\x00" not in value.encode()
        elif isinstance(value, dict | list):
            for item in [*value, *(value.values() if isinstance(value, dict) else ())]:
                check(item)

    replies = []
    for _ in range(3000):
        api = rng.choice([chat_api, responses_api])
        sent = calls(*[("create_refund", text())] * rng.choice([0, 0, 1]), text=text())({"path": f"/{api.PATH}"})
        body = json_body(json.dumps(shaken(json.loads(sent.chunks[0]))).encode())
        with suppress(ModelError):
            replies.append(read_plan(api.answer(body), TOOLS, as_intent=rng.random() < 0.3))
        with suppress(ModelError):
            replies.append(read_writing(api.answer(body), rng.choice([None, SUMMARY])))
    for reply in replies:
        check(json.loads(json.dumps(reply.model_dump())))
        assert {call.name for call in reply.calls} <= {tool.name for tool in TOOLS}
    assert sum(bool(reply.calls) for reply in replies) > 300
