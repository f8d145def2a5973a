"""Writes changed values back into a policy's text, and copies every other character.

The text is cut at the parser's own marks. Dumping the tree again would re-indent it and tie comments to wrong entries.
"""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from merchants.money import InvalidMoney, Money
from merchants.text import ascii_digits

_PLAIN = re.compile(r"\w(?:[\w.@%+-]|[ :](?=\w))*")
_COMMENT = re.compile(r"#[^\r\n]*")
_LINE_END = re.compile(r"\r\n|\r|\n|\Z")
_BLANK_LINES = re.compile(r"(?:[ \t]*\r?\n(?=[ \t]*\r?\n))*")


def data(node: Node) -> Any:
    """Text, lists and dicts."""
    if isinstance(node, MappingNode):
        return {str(data(key)): data(value) for key, value in node.value}
    return list(map(data, node.value)) if isinstance(node, SequenceNode) else ascii_digits(node.value).strip()


def meaning(value: Any) -> Any:
    """Equal for spellings of one value, such as `50 USD` and `[50.00 usd]`."""
    if isinstance(value, dict):
        return {key: meaning(inner) for key, inner in value.items()}
    if isinstance(value, list):
        found = list(map(meaning, value))
        return found[0] if len(found) == 1 else (sorted(found) if all(isinstance(x, str) for x in found) else found)
    text = ascii_digits(value).strip()
    with suppress(InvalidMoney):
        return str(Money.from_text(" ".join(text.replace("٫", ".").upper().split())))
    return text.lower() if text.lower() in {"true", "false"} else text or []


def flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(key)}: {flow(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(flow, value)) + "]"
    return value if _PLAIN.fullmatch(value) else json.dumps(value, ensure_ascii=False)


class Layout:
    def __init__(self, source: str, renamed: Mapping[str, str]) -> None:
        self.source = source
        self.renamed = renamed  # From an entry's new id to its old one.
        self.newline = next(_LINE_END.finditer(source))[0] or "\n"
        # The parser saw neither invisible characters nor the second half of a CRLF.
        self.places = [
            index
            for index, character in enumerate(source)
            if unicodedata.category(character) != "Cf" and source[index - 1 : index + 1] != "\r\n"
        ] + [len(source)]

    def written(self, root: Node, value: dict[str, Any]) -> str:
        return self.source[: self.start(root)] + self.node(root, value) + self.source[self.end(root) :]

    def start(self, node: Node) -> int:
        return self.places[int(node.start_mark.index)]

    def end(self, node: Node) -> int:
        """A block ends with its last line, comment included."""
        if _is_block(node):
            last = node.value[-1]
            return self.line_end(self.pair_end(*last) if isinstance(node, MappingNode) else self.end(last))
        start = self.start(node)
        return start + len(self.source[start : self.places[node.end_mark.index]].rstrip())

    def pair_end(self, key: Node, value: Node) -> int:
        return self.source.find(":", self.end(key)) + 1 if _is_missing(value) else self.end(value)

    def line_end(self, index: int) -> int:
        return next(_LINE_END.finditer(self.source, index)).start()

    def node(self, node: Node, value: Any) -> str:
        start, end, old = self.start(node), self.end(node), data(node)
        if meaning(old) == meaning(value):
            return self.source[start:end]
        if isinstance(node, MappingNode) and isinstance(value, dict):
            if _is_block(node) and old.keys() & value.keys():
                return self.mapping(node, value)
            if old.keys() == value.keys():
                text = ""
                for key, inner in node.value:
                    text += self.source[start : self.start(key)] + self.pair(key, inner, value[data(key)], block=False)
                    start = self.pair_end(key, inner)
                return text + self.source[start:end]
        if not (comments := list(self.comments(node))):
            return flow(value)
        text, line = flow(value if isinstance(value, dict | list) else [value]), self.line(node.start_mark.column + 2)
        return text[0] + "".join(line + comment for comment in comments) + line + text[1:]

    def comments(self, node: Node) -> Iterator[str]:
        cursor = self.start(node)
        for scalar in _scalars(node):
            yield from _COMMENT.findall(self.source, cursor, self.start(scalar))
            cursor = self.end(scalar)
        yield from _COMMENT.findall(self.source, cursor, self.end(node))

    def line(self, column: int) -> str:
        return self.newline + " " * column

    def mapping(self, node: Node, value: dict[str, Any]) -> str:
        column, old = node.value[0][0].start_mark.column, data(node)
        added = dict.fromkeys(old, "")
        above = next(name for name in value if name in old)
        for name, inner in value.items():
            if name in old:
                above = name
            else:
                added[above] += f"{self.line(column)}{flow(name)}:{self.fresh(inner, column)}"
        text, cursor = "", self.start(node)
        for key, inner in node.value:
            gap, end = self.source[cursor : self.start(key)], self.pair_end(key, inner)
            cursor, name = self.line_end(end), data(key)
            if name in value:
                pair, remark = self.pair(key, inner, value[name], block=True), self.source[end:cursor]
                text += gap + pair + remark + added[name]
            else:
                text += gap.rstrip()
        return text.lstrip()

    def pair(self, key: Node, node: Node, value: Any, *, block: bool) -> str:
        start, colon = self.start(key), self.source.find(":", self.end(key)) + 1
        if meaning(data(node)) == meaning(value):
            return self.source[start : self.pair_end(key, node)]
        if isinstance(node, SequenceNode) and _is_block(node):
            entries = value if isinstance(value, list) else [value]
            head = self.source[start:colon] + ("" if entries else " []") + self.source[colon : self.line_end(colon)]
            return head + self.sequence(node, entries, self.line_end(colon))
        if _is_missing(node) or node.value == []:
            return self.source[start:colon] + (self.fresh(value, key.start_mark.column) if block else f" {flow(value)}")
        return self.source[start : self.start(node)] + self.node(node, value)

    def fresh(self, value: Any, column: int) -> str:
        """What follows a key's colon, as the presets would write it."""
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "".join(self.entry(entry, column + 2) for entry in value)
        if isinstance(value, dict) and value and column == 0:
            return "".join(f"{self.line(2)}{flow(key)}: {flow(inner)}" for key, inner in value.items())
        return f" {flow(value)}"

    def entry(self, value: Any, column: int) -> str:
        lines = [f"{flow(key)}: {flow(value[key])}" for key in value] if isinstance(value, dict) else [flow(value)]
        return f"{self.line(column)}- {self.line(column + 2).join(lines)}"

    def sequence(self, node: Node, entries: list[Any], cursor: int) -> str:
        """An entry moves with the comments above it. When it is removed they stay, as they may head a group."""
        names = [self.renamed.get(_name(entry), _name(entry)) for entry in entries]
        old: dict[str, tuple[str, Node]] = {}
        left = ""
        for item in node.value:
            lead, cursor = self.source[cursor : self.start(item)], self.line_end(self.end(item))
            if (name := _name(data(item))) in names:
                old[name], left = (_joined(left, lead), item), ""
            else:
                left = _joined(left, re.sub(r"\r?\n *-\s*\Z", "", lead))
        text = ""
        for position, (name, entry) in enumerate(zip(names, entries, strict=True)):
            if name in old:
                lead, item = old.pop(name)
                text += lead + self.node(item, entry) + self.source[self.end(item) : self.line_end(self.end(item))]
                continue
            below = next((other for other in names[position:] if other in old), None)
            if below and below.split("-")[0] == name.split("-")[0] and (blank := _BLANK_LINES.match(old[below][0])):
                text, old[below] = text + blank[0], (old[below][0][blank.end() :], old[below][1])  # It joins the group.
            text += self.entry(entry, node.start_mark.column)
        return text + left.rstrip()


def _joined(first: str, second: str) -> str:
    blank = _BLANK_LINES.match(second)
    return (first.rstrip() if blank and blank[0] else first) + second


def _name(entry: Any) -> str:
    return str(entry.get("id") if isinstance(entry, dict) else entry)


def _is_block(node: Node) -> bool:
    return isinstance(node, MappingNode | SequenceNode) and not node.flow_style and bool(node.value)


def _is_missing(node: Node) -> bool:
    return isinstance(node, ScalarNode) and not node.value and not node.style


def _scalars(node: Node) -> Iterator[Node]:
    if isinstance(node, ScalarNode):
        yield node
        return
    for child in node.value:
        for part in child if isinstance(child, tuple) else [child]:
            yield from _scalars(part)
