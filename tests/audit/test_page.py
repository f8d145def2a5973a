import csv
import io
import json
import random
from decimal import Decimal

import openpyxl
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from approvals.presenters.log_filters import TOPICS
from approvals.presenters.sentences import SENTENCES
from audit import chain, triggers
from audit.models import Entry
from audit.periods import read_period
from audit.search import Wanted, find
from merchants.roles import Role
from tests.agent.chatting import Chat
from tests.factories import SETUP
from tests.pages.visitor import Visitor
from tests.workers import work


def sentences(page):
    return [event.all("p")[0].text for event in page.all(class_="event")]


def test_a_filter_finds_every_type_that_is_not_an_actions_step():
    findable = {kind for _, kinds in TOPICS.values() for kind in kinds}
    logged = {".".join(key.split(".")[:2]) for key in SENTENCES if not key.startswith("action.")}

    assert "movements.exported" in logged
    assert logged - findable == set()


def test_filters_find_an_action_and_it_opens_as_a_timeline(candles, souq, clock):
    sale, other, bot = candles.sale(), candles.sale(), candles.enlist()
    words = f"Refund $120 on {sale}"
    (action,) = Chat(candles.clerk, clock).say(words)["actions"]
    candles.manager.does("approve", action)
    work()
    refund_id = candles.clerk.sees(action)["paypal_id"]
    clock.jump(hours=13)  # It is the next day in New York.
    bot.refund(other, "999.00")
    reader = Visitor(candles.hire(Role.ACCOUNTANT))

    def found(**query):
        page = reader.opens("audit", query)
        assert page.status == 200
        return sentences(page)

    denied, whole = ["The guard did not allow it, under version 1 of the policy."], found(least="120", most="120")
    assert (whole[0], whole[-1]) == (f"PayPal completed it as {refund_id}.", "Test clerk asked for it.")
    assert found(paypal_id=f" \u2066{refund_id.lower()}") == found(least="100", most="500") == whole
    assert set(whole) <= set(found(paypal_id=sale, to="2027-01-12"))
    assert found(verdict="deny") == found(verdict="deny", person=bot.member.pk, least="999") == denied
    assert found(type="verdicts", **{"from": "2027-01-13"}) == found(type="action.decided", least="121") == denied
    assert found(person=candles.manager.member.pk, type="approvals") == ["Test manager approved it."]
    assert found(verdict="deny", person=candles.clerk.member.pk) == found(to="2020-01-01") == []

    bad = ({"from": "x"}, {"from": "2027-02-01", "to": "2027-01-01"}, {"to": "9999-12-31"}, {"paypal_id": "A" * 65})
    for query in (*bad, {"least": "1e99"}, {"least": "2", "most": "1"}, {"person": souq.owner.member.pk}):
        page = reader.opens("audit", query)
        assert (page.status, bool(page.all(class_="problem"))) == (400, True), query

    assert reader.opens("audit", {"paypal_id": "\0"}).status == 400

    link = reader.opens("audit", {"paypal_id": refund_id}).all("a", class_="event-about")[0].attributes["href"]
    timeline = reader.opens(link)
    first, verdict, *_, last = timeline.all(class_="event")
    assert sentences(timeline) == whole[::-1]
    assert (first.one("blockquote").text, "Checks passed" in verdict.text) == (words, True)
    assert "PayPal's answer: COMPLETED 120.00 USD" in last.text
    assert Visitor(souq.owner).opens(link.replace("candles", "souq")).status == 404


def test_paging_any_mix_of_filters_finds_what_a_full_scan_does(candles, clock, monkeypatch):
    monkeypatch.setattr("audit.search.REACH", 6)
    chance, written = random.Random(1), {}
    for _ in range(70):
        clock.jump(hours=1)
        person, kind, decision = chance.choice("ab"), chance.choice("xyz"), chance.choice(["allow", "deny"])
        amount, actor = chance.randrange(30), chain.Actor(kind="person", id=person)
        seq = chain.record("candles", kind, actor=actor, data={"amount": str(amount), "decision": decision})
        written[seq] = (person, kind, decision, amount, timezone.now())

    for _ in range(40):
        least = chance.choice([None, Decimal(chance.randrange(30))])
        wanted = Wanted(
            period=read_period(chance.choice([{}, {"from": "2027-01-13", "to": "2027-01-14"}]), zone=candles.shop.zone),
            person=chance.choice(["", "a"]),
            types=chance.choice(["x", "xy", "xyz"]),
            decision=chance.choice(["", "deny"]),
            least=least,
            most=None if least is None else least + chance.choice([0, 1, 20]),
        )
        expected = [
            seq
            for seq, (person, kind, decision, amount, at) in reversed(written.items())
            if wanted.person in {"", person} and wanted.decision in {"", decision} and kind in wanted.types
            if at in wanted.period and (least is None or least <= amount <= wanted.most)
        ]
        pages = [find("candles", wanted, start=None, count=4)]
        while pages[-1].older:
            pages.append(find("candles", wanted, start=pages[-1].older, count=4))
        assert [number for page in pages for number in page.numbers] == expected, wanted


def test_a_long_log_is_verified_by_a_worker_and_never_counted(candles, clock, monkeypatch):
    monkeypatch.setattr("audit.verifying.STRETCH", 3)
    clerk, size = Visitor(candles.clerk), len(candles.log())
    with CaptureQueriesContext(connection) as queries:
        begun = clerk.submits(clerk.opens("audit").one("form", id="verify"))
    assert f"entry 3 of {size}." in begun.one(id="verification").text
    assert not [query for query in queries if "COUNT(" in query["sql"] and "audit_entry" in query["sql"]]
    clock.run(1)
    assert f"The log is sound: {size} entries checked." in clerk.opens("audit", htmx=True).text

    connection.check_constraints()
    triggers.remove(connection)
    Entry.objects.filter(seq=8).update(line="{")
    clerk.submits(begun.one("form", id="verify"), htmx=True)
    clock.run(1)
    assert "not sound at entry 8." in clerk.opens("audit").text
    assert b'"{"' in candles.owner.get("audit/export.csv").getvalue()


def test_who_exports_which_days_and_that_it_is_logged(candles, clock):
    accountant, day = candles.hire(Role.ACCOUNTANT), "?from=2027-01-13&to=2027-01-13"
    for hours in (11.9, 0.2, 23.8, 0.2):  # Either side of two midnights in New York.
        clock.jump(hours=hours)
        chain.record("candles", "shop.swept", actor=SETUP, data={"amount": "12.50", "currency": "USD"})

    for name in ("export.jsonl", "export.csv", "export.xlsx", "checkpoint"):
        for person, status in ((accountant, 200), (candles.manager, 403), (candles.clerk, 403)):
            answers = (person.get(f"audit/{name}"), person.browser().get(f"/s/candles/audit/{name}"))
            assert [answer.status_code for answer in answers] == [status] * 2
    text = accountant.get(f"audit/export.csv{day}").getvalue().decode("utf-8-sig")
    book = accountant.browser().get(f"/s/candles/audit/export.xlsx{day}")

    assert [row["at"][:16] for row in csv.DictReader(io.StringIO(text))] == ["2027-01-13 00:06", "2027-01-13 23:54"]
    _, *rows = openpyxl.load_workbook(io.BytesIO(book.getvalue())).active.values
    assert [(row[1].hour, row[7]) for row in rows] == [(0, 12.5), (23, 12.5)]
    assert "candles-audit-from-2027-01-13-to-2027-01-13.xlsx" in book["Content-Disposition"]
    assert candles.log("log.exported")[-1].data == {"format": "xlsx", "from": "2027-01-13", "to": "2027-01-13"}
    assert len(candles.log("checkpoint.downloaded")) == 2
    assert json.loads(accountant.get("audit/export.csv?to=soon").content)["error"]["code"] == "invalid_period"
    assert accountant.browser().get("/s/candles/audit/export.csv?to=soon").status_code == 400


def test_reads_from_a_page_and_from_the_chat_are_logged(candles, clock):
    sale = candles.sale()
    Visitor(candles.clerk).opens("records/disputes")
    Chat(candles.manager, clock).say(f"Show payment {sale}")

    assert [(entry.actor["role"], entry.data["tool"]) for entry in candles.log("tool.read")] == [
        ("clerk", "list_disputes"),
        ("manager", "get_capture"),
    ]
