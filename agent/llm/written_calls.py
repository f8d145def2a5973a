"""The notations in which models write a call as text, when their server did not turn it into a real one."""

import re
from typing import Any, NamedTuple

from agent.llm.arguments import Untyped
from agent.llm.errors import Garbled
from agent.llm.literals import NAME, Cursor, dig

ARGUMENT_KEYS = ("arguments", "parameters", "args", "input")
FENCE = re.compile(r"```(?:json|python|tool_call|tool_code)?", re.IGNORECASE)
PYTHON_CALL = re.compile(rf"(\[\s*)?({NAME.pattern})(?=\()", re.ASCII)
FUNCTION_TAG = re.compile(rf"""<(function|invoke)(?:=|\s+name=)["']?({NAME.pattern})["']?>""", re.ASCII)
# A value that runs into the next tag was never closed.
VALUE = r"((?>(?:(?!</?(?:parameter|function|invoke|arg_key|arg_value)\b).)*))"
PARAMETER_TAG = re.compile(rf"""<parameter(?:=|\s+name=)["']?([\w.-]+)["']?>{VALUE}</parameter>""", re.DOTALL)
KEY_AND_VALUE_TAGS = re.compile(rf"<arg_key>([\w.-]+)</arg_key>\s*<arg_value>{VALUE}</arg_value>", re.DOTALL)


class RawCall(NamedTuple):
    name: Any
    arguments: Any
    echo: Any = None


def read_calls(cursor: Cursor) -> list[RawCall]:
    """One call or a list of them, in whichever notation comes next."""
    fenced = cursor.take(FENCE)
    calls = _unfenced(cursor)
    if fenced:
        cursor.expect("```")
    return calls


def calls_in(value: Any, *, announced: bool) -> list[RawCall]:
    """The calls that a JSON value spells, or none. Unless markup announced a call, a name alone is not one."""
    items = dig(value, "tool_calls") or value
    calls = []
    for item in items if isinstance(items, list) else [items]:
        if isinstance(dig(item, "function"), dict):
            item = item["function"]
        name = dig(item, "name") or dig(item, "tool") or dig(item, "function")
        if not isinstance(name, str):
            return []
        given = [item[key] for key in ARGUMENT_KEYS if key in item]
        if len(given) == 1:
            calls.append(RawCall(name, given[0]))
        elif announced and item.keys() <= {"name", "id", "type"}:
            calls.append(RawCall(name, {}))
        else:
            return []
    return calls


def _unfenced(cursor: Cursor) -> list[RawCall]:
    if found := cursor.take(FUNCTION_TAG):
        arguments = cursor.value() if cursor.sees(r"\{") else _tagged(cursor, PARAMETER_TAG)
        cursor.expect(f"</{found[1]}>")
        return [RawCall(found[2], arguments)]
    if cursor.sees(PYTHON_CALL):
        return cursor.series(lambda: _python(cursor), r"\]") if cursor.take(r"\[") else [_python(cursor)]
    if found := cursor.take(NAME):
        cursor.take(r"\[CALL_ID\]\w*")
        as_json = cursor.take(r"\[ARGS\]") or cursor.sees(r"\{")
        if not as_json and not cursor.sees("<arg_key>|</tool_call>"):
            raise Garbled("a call with no arguments")
        return [RawCall(found[0], cursor.value() if as_json else _tagged(cursor, KEY_AND_VALUE_TAGS))]
    if calls := calls_in(cursor.value(), announced=True):
        return calls
    raise Garbled("JSON that is not a call")


def _python(cursor: Cursor) -> RawCall:
    return RawCall(cursor.expect(NAME)[0], cursor.keywords())


def _tagged(cursor: Cursor, pattern: re.Pattern[str]) -> dict[str, Any]:
    arguments = {}
    while found := cursor.take(pattern):
        if found[1] in arguments:
            raise Garbled("a repeated key")
        arguments[found[1]] = Untyped(found[2].strip())
    return arguments
