"""Small changes to a good input, which keep enough of its shape to get past the first check."""

import copy
import json
import re
from dataclasses import dataclass

ODD_CHARACTERS = [
    *"\0\x1b\x7f\x85\xa0\r\n\t \\\"'`<>[]{}()&*!?|%@#$:;,.-+=_/~^",
    *"\u2028\u202e\u200f\ufeff\u0301\u0640\u064b\ud800\U000e0041\U0010ffff",
    *"ßİǅﷺﬃ😀²½Ⅻ①٠٩۵५𝟗٫٬،؛وء",  # Some change length when folded. Some pass for digits, and int() refuses them.
]
ODD_NUMBERS = [
    *("0", "-0", "-1", "00", "0.001", "1.", ".5", "1,,2", "1e9", "1e999", "1e-999", "NaN", "Infinity", "1_0", "1/0"),
    *("13", "32", "60", "366", "9999", str(2**31), str(2**63), "9" * 15, "9" * 30, "9" * 400, "9" * 4400, "٩" * 30),
    f"0.{'0' * 40}1",
]
ODD_TEXTS = [
    *("", " ", "\0", "a\0", "\ud800", "x" * 300, "ﷺ" * 60, "%s {0} {x}", "../..", "a@b", "null"),
    *("0001-01-01", "9999-12-31", "0000-00", "0001-01", "9999-12", "2027-02-30"),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59"),
]
ODD_VALUES = [
    None,
    True,
    0,
    -1,
    1.5,
    2**31,
    2**63 - 1,
    2**63,
    10**40,
    1e308,
    float("nan"),
    [],
    {},
    [None],
    [[]],
    {"": 0},
]

_PIECE = re.compile(r"\d+|[^\W\d]+|\s+|.", re.DOTALL)


def pieces_of(text):
    return _PIECE.findall(text)


def mutated(text, *, others, dice):
    """JSON is mostly changed as a tree, and other text by its words and lines. `others` lend their parts."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        document = None
    if isinstance(document, dict | list) and dice.random() < 0.8:
        return json.dumps(mutated_value(document, dice=dice))
    for _ in range(dice.choice([1, 1, 2, 4])):
        text = _edited(text, other=dice.choice(others), dice=dice)
    return text


def mutated_value(document, *, dice):
    root = [copy.deepcopy(document)]
    places = list(_places(root))
    for parent, key in dice.sample(places, min(len(places), dice.choice([1, 1, 2]))):
        value, (other_parent, other_key) = parent[key], dice.choice(places)
        choices = [dice.choice(ODD_VALUES), other_parent[other_key], [value], dice.choice(ODD_TEXTS + ODD_NUMBERS)]
        if isinstance(value, str):
            choices += [_edited(value, other=value, dice=dice), dice.choice(ODD_TEXTS)] * 2
        elif isinstance(value, int):
            choices += [dice.choice([0, -1, 2**31, 2**63 - 1, 2**63, 10**40])] * 3
        elif value and isinstance(value, dict):
            dropped = dice.choice(list(value))
            choices += [{name: one for name, one in value.items() if name != dropped}] * 3
            choices.append(value | {dice.choice(ODD_TEXTS): value[dropped]})
        elif isinstance(value, list):
            choices += [value * 2, value[1:]]
        parent[key] = copy.deepcopy(dice.choice(choices))
    return root[0]


def _places(parent):
    for key, value in parent.items() if isinstance(parent, dict) else enumerate(parent):
        yield parent, key
        if isinstance(value, dict | list):
            yield from _places(value)


def _edited(text, *, other, dice):
    split = dice.choice([pieces_of, pieces_of, pieces_of, lambda whole: whole.splitlines(keepends=True)])
    parts, lent = split(text) or [""], split(other) or [""]
    numbers = [at for at, part in enumerate(parts) if part.isdecimal()]
    if numbers and dice.random() < 0.3:
        parts[dice.choice(numbers)] = dice.choice(ODD_NUMBERS)
        return "".join(parts)
    start, borrowed = dice.randrange(len(parts)), dice.randrange(len(lent))
    end = start + dice.choice([0, 1, 1, 1, 2, 5, len(parts)])
    parts[start:end] = dice.choice(
        [
            [],
            parts[start:end] * 2,
            parts[start:end][::-1],
            lent[borrowed : borrowed + dice.choice([1, 1, 3, len(lent)])],
            [dice.choice(ODD_CHARACTERS)],
            [dice.choice(ODD_CHARACTERS + ODD_NUMBERS)],
        ]
    )
    return "".join(parts)


@dataclass(frozen=True)
class Pump:
    """An input of any length, in which one part repeats. A "№" in that part counts up."""

    before: str
    unit: str
    after: str = ""

    def to(self, length):
        times = max(length - len(self.before) - len(self.after), 0) // len(self.unit.replace("№", "1000"))
        return self.before + "".join(self.unit.replace("№", str(1000 + at)) for at in range(times)) + self.after


def pump_from(text, *, dice):
    parts = dice.choice([pieces_of, pieces_of, pieces_of, list, lambda whole: whole.splitlines(keepends=True)])(
        text or " "
    )
    start = dice.randrange(len(parts))
    end = start + dice.choice([1, 1, 2, 2, 3, 4, 6, 10])
    unit = "".join(parts[start:end])
    odd = dice.choice(ODD_CHARACTERS)
    unit = dice.choice([unit, unit, unit, re.sub(r"\d+|(?<=\w)\b", "№", unit, count=1), f"{unit} ", unit + odd, odd])
    # A pattern goes back on itself most when the repeated part ends in something that it does not expect.
    after = dice.choice(["".join(parts[end:])] * 3 + ["", dice.choice(ODD_CHARACTERS) + "".join(parts[end:])])
    return Pump("".join(parts[:start]), unit, after)
