"""The built-in reader. A clause is understood only if every one of its words is accounted for."""

import re
from typing import Any

from pydantic import ValidationError

from policy.sentences import phrases, splitting
from policy.sentences.clauses import (
    MAX_CHARACTERS,
    MAX_CLAUSES,
    OF_ANY_SHOP,
    Clause,
    Dialect,
    NotUnderstood,
    Read,
    Reading,
    Span,
    Unread,
    Why,
)
from policy.sentences.doubts import is_doubtful
from policy.sentences.phrases import Words
from policy.sentences.tokens import UNCLEAR_NUMBER, Token, tokens

_MOST_WORDS = 50
_APPROVER = r"(?:[Ad]B?N?[Rp]|N?[Rp]A?|N?A)"


def from_grammar(sentence: str, dialect: Dialect = OF_ANY_SHOP) -> Reading:
    if len(sentence) > MAX_CHARACTERS:
        return Reading(sentence, (Unread(Span(0, len(sentence), sentence), Why.TOO_LONG),), dialect)
    parts: list[Read | Unread] = []
    for words in splitting.clauses(tokens(sentence, dialect), is_mandate=dialect.is_mandate):
        span = Span(words[0].start, words[-1].end, sentence[words[0].start : words[-1].end])
        allowing = bool(parts) and isinstance(parts[-1], Read) and parts[-1].clause.outcome == "allow"
        try:
            parts.append(Read(span, _clause(span.text, words, after_allowance=allowing, is_mandate=dialect.is_mandate)))
        except NotUnderstood as error:
            parts.append(Unread(span, error.why))
        except ValidationError:
            parts.append(Unread(span, Why.NUMBER))
    if sum(isinstance(part, Read) for part in parts) > MAX_CLAUSES:
        parts = [Unread(Span(0, len(sentence), sentence), Why.TOO_MANY)]
    return Reading(sentence, tuple(parts), dialect)


def _clause(text: str, found: list[Token], *, after_allowance: bool, is_mandate: bool) -> Clause:
    if len(found) > _MOST_WORDS or is_doubtful(found):
        raise NotUnderstood
    if any(token.kind == UNCLEAR_NUMBER for token in found):
        raise NotUnderstood(Why.NUMBER)
    words, exception = _without_exception([token for token in found if token.kind not in "_,i"])
    is_permission = any(token.kind == "O" and token.value != "alone" for token in words.tokens)
    implied = after_allowance and bool(re.fullmatch("R<[mN]", words.kinds))  # "…and managers up to $200"
    fields: dict[str, Any] = {"hours": phrases.hours(words), "weekdays": phrases.weekdays(words)}
    words.take_all("^!E(?:[&/ ]+E)*([&/]!)(?=E)")  # "…ولا بطاقات هدايا" repeats the refusal.
    fields |= _outcome(words) or ({"outcome": "allow"} if implied else {})
    if is_mandate and "outcome" not in fields:
        fields |= _unspoken_outcome(words)
    is_budget = is_mandate and fields.get("outcome") == "allow"
    fields["measures"] = phrases.shares_and_histories(words)
    at_most = bool(words.take("L"))
    if at_most and any(token.kind == "X" for token in words.tokens):
        raise NotUnderstood  # "Refunds of at most $30 are denied" sets no ceiling.
    if at_most and (fields.setdefault("outcome", "deny") == "needs_approval") != fields.pop("unless", False):
        raise NotUnderstood  # "At most $30 needs a manager" can be read in two ways.
    fields.pop("unless", None)
    fields["cap"] = phrases.cap(words, at_most=at_most, allowing=fields.get("outcome") == "allow", is_budget=is_budget)
    fields["measures"] += phrases.ages(words)
    fields["amount"] = phrases.amount(words)
    if at_most and not fields["cap"]:
        comparison = "up_to" if fields["outcome"] == "allow" else "over"
        fields["amount"] += [{"comparison": comparison, "amounts": phrases.bare_amounts(words)}]
    if any(bound["comparison"] in {"up_to", "under"} for bound in fields["amount"]):
        words.take("s")  # "Small" says nothing without a figure.
    if fields["cap"] and fields.get("outcome") == "allow" and not is_budget:
        fields["outcome"] = "deny" if at_most else "needs_approval"
    fields |= phrases.named(words)
    names_a_purchase = is_mandate and (fields["looks_like"] or fields["categories"])
    if fields.pop("bare_negation", False) and not (
        fields["subjects"] or fields["cap"] or fields["amount"] or names_a_purchase
    ):
        raise NotUnderstood  # "…but not on Sunday" takes back whatever came before.
    if not exception and words.take("Y"):
        fields = _everything_else_denied(fields)
    if "outcome" not in fields or words.kinds.strip(" TB"):
        raise NotUnderstood
    if exception:
        fields = _excepting(fields, Words(exception), is_permission=is_permission)
    if fields["outcome"] == "allow" and "manager" in fields["roles"]:
        fields["roles"] = list(dict.fromkeys([*fields["roles"], "owner"]))
    return Clause.model_validate({"text": text, **fields})


def _unspoken_outcome(words: Words) -> dict[str, Any]:
    """A mandate lists what may be done, so "Packaging up to $90 a week" needs no verb."""
    if words.take("^w(?=E)"):
        return {"outcome": "deny"}
    comparisons = {token.value for token in words.tokens if token.kind in "<>"}
    if not comparisons <= {"up_to", "under"} or not re.search("[mN]", words.kinds):
        return {}
    if "L" in words.kinds and "K" not in words.kinds:
        return {}  # "At most $90 a week" only limits what is allowed elsewhere.
    return {"outcome": "allow"} if comparisons or "K" in words.kinds else {}


def _without_exception(found: list[Token]) -> tuple[Words, list[Token]]:
    """ "…unless it is under $15" is set aside. "…unless a manager approves" is part of the outcome."""
    if verb_first := re.search("<S(?=m)", Words(found).kinds):  # "أن يتجاوز الاسترداد ٢٥٠ دولارًا"
        at = verb_first.start()
        found = [*found[:at], found[at + 1], found[at], *found[at + 2 :]]
    if exception := re.search("x[^AVdp]+$", Words(found).kinds):
        return Words(found[: exception.start()]), found[exception.start() + 1 :]
    return Words(found), []


def _excepting(fields: dict[str, Any], words: Words, *, is_permission: bool) -> dict[str, Any]:
    """The clause holds wherever the exception's one condition does not."""
    said: dict[str, Any] = {"hours": phrases.hours(words), "weekdays": phrases.weekdays(words)}
    said["measures"] = phrases.shares_and_histories(words) + phrases.ages(words)
    said |= {"amount": phrases.amount(words), **phrases.named(words)}
    names = _conditions_of(said)
    if len(names) != 1 or words.kinds.strip(" TB") or not set(said["subjects"]) <= set(fields["subjects"]):
        raise NotUnderstood
    name, value = names[0], said[names[0]]
    if name in _conditions_of(fields):
        raise NotUnderstood
    if fields["outcome"] == "allow" and not (name == "amount" and value[0]["comparison"] in {"over", "at_least"}):
        # To allow the rest would leave the exception to older rules, which may well allow it too.
        if _conditions_of(fields) or not is_permission or name == "amount":
            raise NotUnderstood
        return fields | {"outcome": "deny", name: value}
    return fields | {name: phrases.opposite(name, value)}


def _conditions_of(fields: dict[str, Any]) -> list[str]:
    return [name for name, value in fields.items() if value not in ([], None) and name not in {"outcome", "subjects"}]


def _outcome(words: Words) -> dict[str, Any]:
    if waived := words.take(f"!Q{_APPROVER}|![Qq]d(?:N?[Rp])?|Q!A|!AQ"):
        words.take("O")
        return _waiver(waived)
    refusal = words.take("X") or words.take("!O|O!|[Qq]!")
    bare = not refusal and "O" not in words.kinds and bool(words.take("!"))
    if exception := words.take(f"[wx](?:N?RV|a?{_APPROVER})"):
        if refusal or bare or ("L" in words.kinds and "O" not in words.kinds):
            if bare:
                words.take("O")
            return {"unless": True, **_approval(exception)}
        if exception[0].kind == "x":
            raise NotUnderstood
        words.take("O")
        return _waiver(exception)
    if ("!" in words.kinds or refusal or bare) and any(token.value == "alone" for token in words.tokens):
        raise NotUnderstood  # "Not automatically" is no refusal.
    if refusal or bare:
        if refusal and refusal[0].kind != "X":
            words.take("O")
        elif words.kinds.startswith("!") and "O" not in words.kinds:
            raise NotUnderstood
        return {"outcome": "deny", "bare_negation": bare}
    if words.kinds.startswith("!") and re.match("![SR]*O", words.kinds) and words.take("!") and words.take("O"):
        return {"outcome": "deny"}  # "No clerk may…"
    if asked := words.take(f"Q?N?R[Qq]?V|[Qq]?QT?{_APPROVER}|[Qq]d(?:N?[Rp])?|AB?N?[Rp]Q?|q?N?RAQ?"):
        words.take("O")  # "…is allowed with a manager's approval"
        return _approval(asked)
    return {"outcome": "allow"} if words.take_all("q?O") else {}


def _waiver(found: list[Token]) -> dict[str, Any]:
    """What needs no owner, or no two managers, may still need one manager."""
    if any(token.value == "owner" or (token.kind == "N" and token.value != "1") for token in found):
        raise NotUnderstood
    return {"outcome": "allow"}


def _approval(found: list[Token]) -> dict[str, Any]:
    values = {token.kind: token.value for token in found}
    if values.get("R") == "clerk":
        raise NotUnderstood
    count = phrases.whole(values.get("N", "1"))
    return {"outcome": "needs_approval", "approver": values.get("R", "manager"), "approver_count": count}


def _everything_else_denied(fields: dict[str, Any]) -> dict[str, Any]:
    """ "Only managers may…", "only from 9am to 5pm": the one condition is turned round."""
    given = _conditions_of(fields)
    if fields.get("outcome", "allow") != "allow" or not (len(given) == 1 or set(given) == {"roles", "amount"}):
        raise NotUnderstood
    if "roles" in given:
        if any(bound["comparison"] in {"up_to", "under"} for bound in fields["amount"]):
            raise NotUnderstood  # "Clerks can only refund up to $20" is about the amount.
        given = ["roles"]
    return fields | {"outcome": "deny", given[0]: phrases.opposite(given[0], fields[given[0]])}
