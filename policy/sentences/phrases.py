"""The conditions of a clause. Each reader takes its words away, so that what is left over was not understood.

Patterns are over the kinds of tokens.py.
"""

import re
from typing import Any

from policy.sentences.clauses import NotUnderstood, Why
from policy.sentences.tokens import CLOCK, MONEY, NUMBER, Token
from policy.vocabulary import WEEKDAYS

OPPOSITES = {"over": "up_to", "up_to": "over", "under": "at_least", "at_least": "under"}
_ROLES = ["clerk", "manager", "owner"]
_AMOUNTS = "(?:m(?:/m)*|N)"
_TIME = "U?(?:[Nk]H|k)"  # The unit is the "الساعة" of "الساعة 6 مساءً".

Fields = dict[str, Any]


class Words:
    def __init__(self, found: list[Token]) -> None:
        self.tokens = found
        self.kinds = "".join(token.kind for token in found)

    def take(self, pattern: str) -> list[Token]:
        """The first match, or its first group if it has one."""
        if not (match := re.search(pattern, self.kinds)):
            return []
        start, end = match.span(match.lastindex or 0)
        self.kinds = self.kinds[:start] + " " * (end - start) + self.kinds[end:]
        return self.tokens[start:end]

    def take_all(self, pattern: str) -> list[list[Token]]:
        return list(iter(lambda: self.take(pattern), []))

    def values(self, kind: str) -> list[str]:
        found = (token for run in self.take_all(f"{kind}(?:[&/]?{kind})*") for token in run)
        return list(dict.fromkeys(_values(list(found), kind)))


def whole(value: str) -> int:
    if not value.isdigit():
        raise NotUnderstood(Why.NUMBER)
    return int(value)


def hours(words: Words) -> list[str]:
    if found := words.take(f"Z?B?U?[Nk]H?[T&<]{_TIME}"):
        if not {"B", "T", "Z"} & {token.kind for token in found} or set(_values(found, "<")) - {"up_to"}:
            raise NotUnderstood
        start, end = _times(found)
        return [f"{end}-{start}" if found[0].kind == "Z" else f"{start}-{end.replace('00:00', '24:00')}"]
    if not (found := words.take(f"[ab]{_TIME}(?:[&/][ab]{_TIME})?")):
        return []
    edges = dict(zip((token.kind for token in found if token.kind in "ab"), _times(found), strict=True))
    if len(edges) != len(_times(found)):
        raise NotUnderstood
    return [f"{edges.get('a', '00:00')}-{edges.get('b', '24:00')}"]


def _times(found: list[Token]) -> list[str]:
    """ "6:00" could be either, and is refused. "9 to 5pm" starts in the morning."""
    times = []
    figures = [at for at, token in enumerate(found) if token.kind in {NUMBER, CLOCK}]
    for at in figures:
        written, _colon, minute = found[at].value.partition(":")
        hour, half = whole(written), _values(found[at + 1 : at + 2], "H")
        last = whole(found[figures[-1]].value.partition(":")[0])
        morning = at != figures[-1] and hour < 12 and (last > 12 or (found[-1].value == "pm" and hour > last))
        if half and 1 <= hour <= 12:
            hour = hour % 12 + 12 * (half == ["pm"])
        elif half or not (hour > 12 or written.startswith("0") or morning):
            raise NotUnderstood(Why.NUMBER)
        times.append(f"{hour:02}:{minute or '00'}")
    return times


def weekdays(words: Words) -> list[str]:
    if found := words.take("B?DTD|BD&D"):
        if not set(ends := _values(found, "D")) <= set(WEEKDAYS):
            raise NotUnderstood
        first, last = map(WEEKDAYS.index, ends)
        return [WEEKDAYS[(first + step) % 7] for step in range((last - first) % 7 + 1)]
    return [day for value in words.values("D") for day in value.split()]


def shares_and_histories(words: Words) -> list[Fields]:
    shares = [_measure("refunded_percent", found) for found in words.take_all("<N%|N%>")]
    return shares + [_measure("customer_refunds", found) for found in words.take_all("c(?:<N|N>)S|cNS>")]


def ages(words: Words) -> list[Fields]:
    return [_measure(f"age_in_{_values(found, 'U')[0]}", found) for found in words.take_all("[<aoI]NU")]


def _measure(of: str, found: list[Token]) -> Fields:
    comparison = next(iter(_values(found, "<>")), "up_to" if found[0].kind == "I" else "over")
    return {"of": of, "comparison": comparison, "number": whole(_values(found, NUMBER)[0])}


def cap(words: Words, *, at_most: bool, allowing: bool, is_budget: bool = False) -> Fields | None:
    """ "More than $300 a day", "at most 3 refunds per customer in 24 hours"."""
    period = words.take("W") or words.take("(?:m|N[St])[P ]*(NU)")
    if not period and at_most and not allowing:
        period = words.take("INU")
    if not period:
        return None
    comparisons, is_ceiling = _values(words.take("<(?=T?[mN])"), "<"), at_most or is_budget
    if comparisons != ["up_to" if allowing else "over"] and not (is_ceiling and comparisons in ([], ["up_to"])):
        raise NotUnderstood
    fields: Fields = {"window": period[-1].value, "per": next(iter(_values(words.take("P"), "P")), None)}
    if period[-1].kind == "U":
        fields["length"] = whole(period[-2].value)
    elif fields["window"] == "hour":
        fields |= {"window": "hours", "length": 1}
    if counted := words.take("Nt|N(?=S)"):
        return fields | {"count": whole(counted[0].value)}
    return fields | {"amounts": bare_amounts(words)}


def amount(words: Words) -> list[Fields]:
    if found := words.take("B[mN][&T][mN]"):
        low, high = _amounts(found)
        low["currency"] = low["currency"] or high["currency"]
        return [{"comparison": "at_least", "amounts": [low]}, {"comparison": "up_to", "amounts": [high]}]
    runs = words.take_all(f"(?:(?<= )&)?<{_AMOUNTS}|{_AMOUNTS}>")
    comparisons = [_values(found, "<>")[0] for found in runs]
    if len({one in {"over", "at_least"} for one in comparisons}) < len(comparisons):
        raise NotUnderstood  # Two bounds on one side belong to two clauses.
    return [{"comparison": one, "amounts": _amounts(found)} for one, found in zip(comparisons, runs, strict=True)]


def bare_amounts(words: Words) -> list[Fields]:
    if not (found := words.take(_AMOUNTS)):
        raise NotUnderstood
    return _amounts(found)


def _amounts(found: list[Token]) -> list[Fields]:
    return [{"value": token.value, "currency": token.currency} for token in found if token.kind in {MONEY, NUMBER}]


def named(words: Words) -> Fields:
    # "Refunds on invoices" has two kinds of request in it, and is about only one.
    subjects = _values(words.take("S(?:[&/]?S)*" if re.search("S[&/]S", words.kinds) else "S"), "S")
    while (again := _values(words.take("S"), "S")) and again[0] in subjects:
        pass
    flags = [value.split() for value in words.values("G")]
    if again or len(dict(flags)) < len(flags):
        raise NotUnderstood
    return {
        "subjects": list(dict.fromkeys(subjects)),
        "roles": words.values("R"),
        "categories": words.values("K"),
        "looks_like": words.values("E"),
        "relation": next(iter(_values(words.take("M"), "M")), None),
    } | {name: value == "true" for name, value in flags}


def opposite(name: str, value: Any) -> Any:
    if isinstance(value, bool):
        return not value
    if name == "weekdays" and (others := [day for day in WEEKDAYS if day not in value]):
        return others
    if name == "roles" and (lowest := min(map(_ROLES.index, value))):
        return _ROLES[:lowest]
    if name == "hours":
        return ["-".join(reversed(value[0].replace("24:00", "00:00").split("-")))]
    if name in {"amount", "measures"} and len(value) == 1:
        return [value[0] | {"comparison": OPPOSITES[value[0]["comparison"]]}]
    raise NotUnderstood


def _values(found: list[Token], kinds: str) -> list[str]:
    return [token.value for token in found if token.kind in kinds]
