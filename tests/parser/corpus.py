"""Loads and marks the phrasing corpus. `python -m tests.parser.corpus` prints the figures.

The variety "arabic" is any of the four, where the row does not record which.

In `messages`, ">>" comes before an answer, and {A} and {B} are ids ({a} in lower case), as are the
names of `helpers.IDS`. `expected` is one of:

- commands, parted by ";": the tool, then its terms, and "confirm" where there must be a doubt. "@0" is a position,
  "name=value" a value, and "18>payee|#reference|purpose|part" an item;
- "ask QUESTION", or "ask ARGUMENT" for a value;
- "none": no command;
- "held": anything but a write that needs no confirmation.
"""

import re
import shlex
import sys
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path

from agent.parser import read
from tests.parser.helpers import IDS, A, B, clean_writes


@dataclass(frozen=True)
class Case:
    variety: str
    kind: str
    messages: tuple[str, ...]
    expected: str

    @cached_property
    def reading(self):
        return read(self.messages)


def load(name="corpus.tsv"):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    rows = [line.format(A=A, B=B, a=A.lower(), **IDS).split("\t") for line in lines if not line.startswith("#")]
    return [
        Case(variety, kind, tuple(_unescaped(text).split(" >> ")), label) for variety, kind, text, label in rows[1:]
    ]


def _unescaped(text):
    return re.sub(r"\\u([0-9a-f]{4})", lambda match: chr(int(match[1], 16)), text).replace("\\n", "\n")


def _terms(command):
    terms = [
        command.tool,
        command.amount,
        command.currency,
        command.share and str(command.share),
        command.rest and "rest",
        command.paypal_id,
        command.search,
        command.refers_back and "it",
        command.description,
        command.note_to_payer and "note",
        command.days and f"{command.days}d",
        command.position is not None and f"@{command.position}",
        command.period,
        *(f"{name}={value}" for name, value in sorted(command.values.items())),
        *map(_item, command.items),
    ]
    return [term for term in terms if term]


def _item(item):
    extras = [item.invoice_ref and f"#{item.invoice_ref}", item.purpose, item.part_payment and "part"]
    return "|".join([f"{item.amount}>{item.address or item.payee}", *filter(None, extras)])


def _expected_terms(label):
    words = [word.strip('"') if word[0] == '"' else _number_or(word) for word in shlex.split(label, posix=False)]
    return [word for word in words if word != "confirm"]


def _number_or(word):
    return Decimal(word) if re.fullmatch(r"[0-9.]+", word) else word


def mark(case):
    """One of "right", "doubted" (a needless confirmation), "missed" (a question, or no command) and "wrong"."""
    reading = case.reading
    questions = [command.missing or command.question for command in reading.commands if command.question]
    if case.expected == "none":
        return "wrong" if reading.commands else "right"
    if case.expected == "held":
        return "wrong" if clean_writes(reading) else "right"
    if case.expected.startswith("ask "):
        return "right" if questions == [case.expected.removeprefix("ask ")] else "wrong"
    if questions or not reading.commands:
        return "wrong" if clean_writes(reading) else "missed"
    labels = case.expected.split("; ")
    if [_terms(command) for command in reading.commands] != [_expected_terms(label) for label in labels]:
        return "wrong"
    doubts = [(bool(c.doubts), label.endswith(" confirm")) for c, label in zip(reading.commands, labels, strict=True)]
    if (False, True) in doubts:
        return "wrong"
    return "doubted" if (True, False) in doubts else "right"


if __name__ == "__main__":
    marks = Counter(
        (case.kind, "english" if case.variety == "english" else "arabic", mark(case)) for case in load(*sys.argv[1:])
    )
    for (kind, language, outcome), count in sorted(marks.items()):
        print(f"{kind:6} {language:10} {outcome:8} {count:4}")
