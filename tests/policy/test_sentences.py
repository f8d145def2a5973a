import json
import random
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files
from pathlib import Path

import pytest

from approvals.catalogue import VOCABULARY
from merchants.money import Money
from policy.compiler import compile_policy
from policy.document import parse
from policy.editing import Editor
from policy.evaluator import Item, Spent, evaluate
from policy.sentences import UnusableReply, Why, draft, from_grammar, from_model_reply, schema
from policy.sentences.clauses import Read
from policy.sentences.tokens import JOINERS, tokens

STANDARD = (files("policy") / "presets" / "standard.yaml").read_text()
HEADLINE = "Refunds up to $30 are fine, anything more needs a manager, and never more than $300 a day"
NOW = datetime(2026, 3, 4, 12, tzinfo=UTC)
KINDS = {
    "refund": ("create_refund", "refund"),
    "payout": ("create_payout", "payout"),
    "checkout": ("create_order", ""),
    "order": ("pay_order", ""),
    "invoice": ("send_invoice", ""),
    "claim": ("accept_dispute_claim", "refund"),
    "message": ("send_dispute_message", ""),
}


@pytest.fixture(autouse=True)
def _parse_each_draft_once(monkeypatch):
    """Parsing is most of this file's time, and both the editor and the compiler parse a draft."""
    once = cache(parse)
    monkeypatch.setattr("policy.editing.parse", once)
    monkeypatch.setattr("policy.compiler.parse", once)


def item(kind, amount, given):
    money, (tool, effect) = Money.parse(amount, "USD"), KINDS[kind]
    facts = {"tool": tool, "effect": effect, "amount": money, "role": given.get("role", "clerk")}
    facts |= {"hours": int(given.get("at", 12)) * 60, "weekday": given.get("day", "wednesday")}
    facts |= {name: given.get(name, "usual") for name in ("requester", "customer", "payee")}
    if effect:
        facts["running_total"] = Money.parse(given.get("total", amount), "USD")
    if effect == "refund":
        facts |= {"repeat": "repeat" in given, "payment_age": int(given.get("age", 1)) * 86_400}
        facts |= {"refunded_share": int(given.get("share", 10)) * 100, "customer_refunds": int(given.get("earlier", 0))}
    if effect == "payout":
        facts |= {"payee_listed": "listed" not in given, "has_invoice_ref": "invoice" not in given}
        facts["category"] = given.get("category", "software")
    return {"amount": money, "facts": facts}


def verdict(source, request):
    kind, amount, *details = request.split()
    given = dict(detail.split("=") for detail in details)
    earlier = enumerate(filter(None, given.get("spent", "").split(",")))
    spent = [Spent(**item(kind, value, {}), request=str(number), at=NOW) for number, value in earlier]
    policy = compile_policy(source, VOCABULARY)
    found = evaluate(policy, [Item(**item(kind, amount, given))], spent=spent, now=NOW, zone=UTC)
    waits = f"{found.approvers.role}{found.approvers.count}".removesuffix("1")
    return waits if found.decision == "needs_approval" else found.decision


def drafted(sentence, source=STANDARD):
    return draft(from_grammar(sentence), source=source, vocabulary=VOCABULARY)


def measure(name):
    results = {"right": [], "unread": [], "wrong": []}
    for line in (Path(__file__).parent / "sentences_data" / name).read_text().splitlines():
        if not line.startswith("#"):
            sentence, examples = line.split(" | ")
            result, wanted = drafted(sentence), dict(example.rsplit(" ", 1) for example in examples.split("; "))
            given = {} if result.not_understood else {request: verdict(result.source, request) for request in wanted}
            results["unread" if result.not_understood else "right" if given == wanted else "wrong"] += [
                (sentence, given)
            ]
    return results


def test_the_corpus_compiles_to_its_intended_behaviour_or_names_the_unread_clause():
    results = measure("corpus.txt")
    assert results["wrong"] == []
    assert len(results["right"]) >= max(60, 9 * len(results["unread"]))


@pytest.mark.parametrize("name", ["everyday.txt", "exceptions.txt"])
def test_no_other_sentence_is_misread(name):
    assert measure(name)["wrong"] == []


def test_a_sentence_changes_only_its_own_lines_and_says_what_became_of_each_clause():
    result = drafted(HEADLINE)
    assert result.source == STANDARD.replace(
        "create_refund, amount: {over: 50 USD}", "create_refund, amount: {over: 30 USD}"
    ).replace("max: 200 USD\n    then: needs_approval", "max: 300 USD\n    then: deny")
    assert [(clause.span.text, clause.ids) for clause in result.understood] == [
        ("Refunds up to $30 are fine", ("refund-small",)),
        ("anything more needs a manager", ("refund-large",)),
        ("never more than $300 a day", ("daily-refunds",)),
    ]
    assert {"refund-ceiling", "refund-repeat", "daily-outflow"} <= set(result.understood[0].exceptions)
    assert [change.id for change in result.changes] == ["refund-large", "daily-refunds"]
    assert drafted(HEADLINE, result.source).source == result.source

    removed = [change.id for change in drafted("No refunds").changes if change.after is None]
    assert removed == ["refund-large", "refund-repeat", "refund-small"]
    generous = drafted("Refunds up to $3000 are fine")
    assert [change.id for change in generous.changes] == ["refund-ceiling", "refund-large", "daily-refunds"]
    assert "daily-outflow" in generous.understood[0].exceptions


def test_a_later_allowance_leaves_an_earlier_guard_in_force():
    source = drafted("Managers can refund up to $150", drafted("Refunds after 6pm need a manager").source).source
    assert verdict(source, "refund 100 role=manager") == "allow"
    assert verdict(source, "refund 100 role=manager at=19") == "manager"


def test_an_exception_or_an_ending_belongs_to_the_whole_clause():
    for sentence, wanted in {
        "No refunds or payouts without approval": {"refund 5": "manager", "payout 5": "manager"},
        "ممنوع الاسترداد والتحويل بدون موافقة المدير": {"refund 5": "manager", "payout 5": "manager"},
        "Refunds up to $500 are fine, if the owner approves": {"refund 400": "owner"},
        "Refunds don't need approval unless over $40": {"refund 40": "allow", "refund 41": "manager"},
        "No refunds except with a manager": {"refund 5": "manager"},
        "My staff can refund up to $20": {"refund 21": "manager", "refund 21 role=owner": "allow"},
        "Refunds up to $90 are fine by me": {"refund 90": "allow"},
    }.items():
        source = drafted(sentence).source
        assert {request: verdict(source, request) for request in wanted} == wanted, sentence


def test_doubtful_words_change_nothing():
    for sentence, why in {
        "Refunds up to 50 riyals are fine. Payouts over 20 need a manager": Why.CURRENCY,
        "الاسترداد حتى ٥٠ ريال مسموح وما زاد يحتاج مدير": Why.CURRENCY,
        "Refunds up to €50 are fine": Why.CURRENCY,
        "Refunds up to 50 cents are fine": Why.WORDS,
        "Refunds up to $1.250 are fine": Why.NUMBER,
        "Refunds up to $.50 are fine": Why.NUMBER,
        "Refunds after 6:00 need a manager": Why.NUMBER,
        "On holidays, refunds up to $90 are fine": Why.WORDS,
        "Refunds up to $90 are fine, unless the box was opened": Why.WORDS,
        "Refunds are not forbidden": Why.WORDS,
        "Refunds over $100 are not approved": Why.WORDS,
        "Refunds over $100 must not be approved": Why.WORDS,
        "Refunds should not be approved automatically": Why.WORDS,
        "Refunds must be made by a manager": Why.WORDS,
        "لا موافقة على الاسترداد": Why.WORDS,
        "Anyone but clerks can refund": Why.WORDS,
        "Repeat refunds, refunds over $20 need the owner": Why.WORDS,
        "Refunds over $90 need a clerk": Why.WORDS,
        "Are refunds up to $90 fine?": Why.WORDS,
        "Refunds up to $90 are fine, but not on Sundays": Why.QUALIFIED,
        "Refunds up to $90 are fine. Except for clerks.": Why.QUALIFIED,
        "الاسترداد حتى ٩٠ دولار مسموح لكن ليس يوم الجمعة": Why.QUALIFIED,
        "Refunds up to $90 are fine except on Sundays": Why.WORDS,
        "Refunds up to $90 are fine if the manager is ok with it": Why.WORDS,
        "Refunds over $100 don't need the owner": Why.WORDS,
        "Refunds over $50 need a manager, on Sundays the owner": Why.WORDS,
        "Repeat refunds and refunds over $20 need the owner": Why.WORDS,
        "Refunds of no more than $30 are denied": Why.WORDS,
        "No payouts to staff": Why.WORDS,
        "ممنوع التحويل للموظفين": Why.WORDS,
        "لا استرداد ولا تحويل يوم الجمعة": Why.WORDS,
        "غير المدير يقدر يرجع": Why.WORDS,
        "Anything more needs a manager": Why.SUBJECT,
        "Checkouts to couriers need a manager": Why.IMPOSSIBLE,
        "no refunds, " * 10_000: Why.TOO_LONG,
    }.items():
        result = drafted(sentence)
        assert (result.source, result.not_understood[0].why) == (STANDARD, why), sentence


def test_each_currency_needs_its_own_amount():
    editor = Editor(STANDARD)
    editor.set_currencies(["CAD", "JPY"], amounts=dict.fromkeys(editor.amounts(), (Money(900, "CAD"), Money(9, "JPY"))))
    assert drafted("Refunds over $5 need a manager", editor.source()).not_understood[0].why == Why.EACH_CURRENCY
    assert "{over: [5 CAD, 700 JPY]}" in drafted("Refunds over ¥700 or $5 need a manager", editor.source()).source


def reply(*clauses):
    return json.dumps({"clauses": clauses})


def test_a_model_gives_the_same_draft_and_is_held_to_the_sentence():
    def allowance(text, value, currency):
        bound = {"comparison": "up_to", "amounts": [{"value": value, "currency": currency}]}
        return {"text": text, "subjects": ["refunds"], "outcome": "allow", "amount": [bound]}

    fine = allowance("Refunds up to $30 are fine", "30", "USD")
    more = {"text": "anything more needs a manager", "outcome": "needs_approval", "relation": "more"}
    cap = {"window": "day", "amounts": [{"value": "300", "currency": "$"}]}
    never = {"text": "never more than $300 a day", "outcome": "deny", "cap": cap}
    reading = from_model_reply(HEADLINE, reply(fine, more, never))
    assert draft(reading, source=STANDARD, vocabulary=VOCABULARY) == drafted(HEADLINE)
    assert from_model_reply(HEADLINE, reply(fine, never)).parts[1].span.text == more["text"]

    riyals, sundays = "Refunds up to 50 riyals are fine", "Refunds up to $30 are fine on Sundays"
    for sentence, clause, why in [
        (HEADLINE, allowance(fine["text"], "300", "$"), Why.NUMBER),
        (HEADLINE, fine | {"amount": []}, Why.NUMBER),
        (HEADLINE, fine | {"hours": ["09:00-17:00"]}, Why.NUMBER),
        (HEADLINE, fine | {"text": "Refunds are all fine"}, Why.WORDS),
        (HEADLINE, allowance("Refunds up to $3", "3", "$"), Why.WORDS),
        (sundays, allowance(sundays, "30", "$"), Why.WORDS),
        (riyals, allowance(riyals, "50", "USD"), Why.CURRENCY),
        (riyals, allowance(riyals, "50", None), Why.CURRENCY),
        (riyals, allowance("Refunds up to 50", "50", None), Why.WORDS),
        ("Refunds up to 50 tenge are fine", allowance("Refunds up to 50", "50", None), Why.CURRENCY),
    ]:
        result = draft(from_model_reply(sentence, reply(clause)), source=STANDARD, vocabulary=VOCABULARY)
        assert (result.source, result.not_understood[0].why) == (STANDARD, why), clause
    for text in ["Sure!", reply(fine | {"yaml": "rules: []"}), reply(fine | {"approver_count": "2"})]:
        with pytest.raises(UnusableReply):
            from_model_reply(HEADLINE, text)
    for part in schema()["$defs"].values():
        assert (part["required"], part["additionalProperties"]) == (list(part["properties"]), False)


def test_shuffled_words_are_never_lost_and_never_make_an_invalid_policy():
    chance = random.Random(6)
    lines = (Path(__file__).parent / "sentences_data" / "corpus.txt").read_text().splitlines()[2:]
    sentences = [line.split(" | ")[0].split() for line in lines]
    words = [*(word for sentence in sentences for word in sentence), "\0", "\u200f", "²", "-", "0", "25:99", "9" * 30]
    readable = []
    for _ in range(300):
        chosen = [*chance.choice(sentences), ",", *chance.choice(sentences)]
        for _ in range(chance.randrange(4)):
            at = chance.randrange(len(chosen))
            chosen[at : at + chance.randrange(2)] = chance.choices(words, k=chance.randrange(2))
        reading = from_grammar(sentence := " ".join(chosen))
        covered = {at for part in reading.parts for at in range(part.span.start, part.span.end)}
        assert all(token.start in covered for token in tokens(sentence) if token.kind not in JOINERS)
        if all(isinstance(part, Read) for part in reading.parts):
            readable.append(reading)
    for reading in readable[:8]:
        result = draft(reading, source=STANDARD, vocabulary=VOCABULARY)
        policy = compile_policy(result.source, VOCABULARY)
        ids = {entry.id for entry in (*policy.rules, *policy.limits)}
        assert len(result.understood) + len(result.not_understood) == len(reading.parts)
        assert all(clause.ids and set(clause.ids) <= ids for clause in result.understood)
        assert {"refund-ceiling", "payout-ceiling", "daily-outflow"} <= ids
