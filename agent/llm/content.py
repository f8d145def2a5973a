"""Sorts an assistant's text into words for people, calls, and reasoning, which is dropped.

One pass from left to right, so that a call inside reasoning is no call, and a tag inside an argument is no tag.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from agent.llm.errors import Garbled
from agent.llm.literals import NAME, Cursor
from agent.llm.written_calls import FENCE, PYTHON_CALL, RawCall, calls_in, read_calls

MAX_LENGTH = 100_000
MAX_MARKS = 200

# A tool_response that a model writes is one that it made up.
TAGS = (
    "think",
    "seed:think",
    "thinking",
    "thought",
    "thoughts",
    "reasoning",
    "reflection",
    "analysis",
    "scratchpad",
    "tool_response",
)
THOUGHTS = {rf"<{tag}(?:\s[^<>]{{0,80}})?>": rf"</{tag}\s*>" for tag in TAGS} | {
    r"\[THINK\]": r"\[/THINK\]",
    "◁think▷": "◁/think▷",
    r"<\|begin_of_thought\|>": r"<\|end_of_thought\|>",
    r"<\|START_THINKING\|>": r"<\|END_THINKING\|>",
    r"<\|channel>": r"<channel\|>",
    r"\A(?-i:analysis(?=[A-Z]))": "assistantfinal",  # Channels, from a server that drops their special tokens.
}
THOUGHT, THOUGHT_END = "|".join(THOUGHTS), "|".join(THOUGHTS.values())
CALL_TAGS = "(?:seed:|minimax:)?(?:tool|function)_?calls?"
WRAPPER = (
    rf"<(?:{CALL_TAGS})>|<[|｜](?:tool[_▁]calls?[_▁](?:section_)?(?:begin|start)|python_start)[|｜]>|<\|tool_call>"
)
WRAPPER_END = re.compile(
    rf"</(?:{CALL_TAGS})>|<[|｜](?:tool[_▁]calls?[_▁](?:section_)?end|python_end)[|｜]>|<tool_call\|>", re.IGNORECASE
)
CALL_END = re.compile(rf"{WRAPPER_END.pattern}|</function>|</invoke>", re.IGNORECASE)
CHANNEL_END = r"<\|(?:end|return|call)\|>|(?=<\|(?:start|channel)\|>)"
MARK = re.compile(
    rf"(?P<thought>{THOUGHT})|(?P<thought_end>{THOUGHT_END})|(?P<wrapper>{WRAPPER})"
    r"|(?P<prefix><\|python_tag\|>|<\|tool_call\|>|\[TOOL_CALLS\])|(?P<function><(?:function|invoke)(?:=|\s+name=))"
    r"|(?P<channel><\|(?:start|channel)\|>)"
    rf"|{CALL_END.pattern}|<[|｜][\w▁]{{1,40}}[|｜]>|</s>|<end_of_turn>",
    re.IGNORECASE,
)
JSON_OBJECT = re.compile(r"""\[?\s*\{\s*["']""")
REPLY_END = re.compile(r"(?>(?:<\|\w{1,40}\|>\s*|</s>\s*)*)\Z")


class Content:
    def __init__(self, text: str, *, known: Collection[str]) -> None:
        if len(text) > MAX_LENGTH:
            raise Garbled("too much text")
        self._cursor = Cursor(text)
        self._known = known
        self._forget()
        for _ in range(MAX_MARKS):
            if not self.text.strip() and self._whole_reply():
                return
            mark = MARK.search(text, self._cursor.at)
            self.text += text[self._cursor.at : mark.start() if mark else None]
            if not mark:
                return
            self._cursor.at = mark.end()
            self._follow(mark)
        raise Garbled("too much markup")

    def _forget(self) -> None:
        self.text = ""
        self.calls: list[RawCall] = []
        self.broken = False  # Something began as a call and could not be read.
        self.value: Any = None  # Set when the reply is one JSON value.

    def _follow(self, mark: re.Match[str]) -> None:
        try:
            match mark.lastgroup:
                case "thought":
                    start = next(
                        start for start in THOUGHTS if re.match(start, self._cursor.text[mark.start() :], re.IGNORECASE)
                    )
                    self._skip(THOUGHTS[start])
                case "thought_end":  # The chat template opened it, so all before was reasoning.
                    self._forget()
                case "channel":
                    self._channel()
                case "wrapper":
                    while not self._cursor.take(WRAPPER_END):
                        self.calls += read_calls(self._cursor)
                case "prefix":
                    self.calls += read_calls(self._cursor)
                    while self._cursor.take(r";(?=\s*\{)"):
                        self.calls += read_calls(self._cursor)
                case "function":
                    self._cursor.at = mark.start()
                    self.calls += read_calls(self._cursor)
        except Garbled:
            self._cursor.at = mark.end()
            self._skip_broken(WRAPPER_END if mark.lastgroup == "wrapper" else CALL_END)

    def _channel(self) -> None:
        header = self._cursor.expect(r"(?s)(.{0,200}?)<\|message\|>")[1]
        recipient = re.search(rf"to=({NAME.pattern})", header)
        if "analysis" in header or not re.search("final|commentary|to=", header):
            self._skip(CHANNEL_END)
        elif recipient:
            self.calls.append(RawCall(recipient[1], self._cursor.value()))

    def _skip_broken(self, end: re.Pattern[str]) -> None:
        self.broken = True
        self._skip(rf"{end.pattern}|(?={THOUGHT_END}|<\|start\|>)")

    def _skip(self, end: str) -> None:
        found = re.compile(end, re.IGNORECASE).search(self._cursor.text, self._cursor.at)
        self._cursor.at = found.end() if found else len(self._cursor.text)

    def _whole_reply(self) -> bool:
        """Without markup, a call counts only when it is all that is said: in a sentence it may be an example."""
        cursor = Cursor(self._cursor.text, self._cursor.at)
        fenced = cursor.take(FENCE)
        python = cursor.sees(PYTHON_CALL)
        if python and not (python[1] or python[2] in self._known):
            return False
        if not python and not cursor.sees(r"[\[{]"):
            return False
        start = cursor.at
        try:
            value = None if python else cursor.value()
            calls = read_calls(cursor) if python else calls_in(value, announced=False)
        except Garbled:
            if python[2] in self._known if python else Cursor(cursor.text, start).sees(JSON_OBJECT):
                self._skip_broken(CALL_END)
            return False
        with suppress(Garbled):
            while calls and cursor.sees(PYTHON_CALL if python else r"[;,]?\s*\{"):
                cursor.take("[;,]")
                calls += read_calls(cursor)
            end = cursor.at
            if fenced:
                cursor.expect("```")
            cursor.expect(REPLY_END)
            self.value = value
            self.calls += calls
            self.text = "" if calls else cursor.text[start:end]
            return True
        return False
