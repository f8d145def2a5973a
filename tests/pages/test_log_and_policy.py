import json

import pytest
from django.db import connection

from approvals.presenters.sentences import SENTENCES
from approvals.states import State
from audit import chain, triggers
from audit.models import Entry, PersonalText
from audit.verifier import verify_export
from tests.factories import SETUP
from tests.workers import work


def sentences(page):
    return [event.all("p")[0].text for event in page.all(class_="event")]


def numbers(page):
    return [int(event.attributes["id"].removeprefix("entry-")) for event in page.all(class_="event")]


def test_the_log_tells_a_refund_in_sentences_newest_first(candles, clerk):
    action = candles.clerk.refund(candles.sale(), "120.00")
    candles.manager.does("approve", action)
    work()

    told = sentences(clerk.opens("audit"))

    assert told[0] == f"PayPal completed it as {candles.clerk.sees(action)['paypal_id']}."
    assert told.index("Test manager approved it.") < told.index("Test clerk asked for it.")
    assert not [sentence for sentence in told if "…" in sentence or " recorded " in sentence]
    assert "موافقة من Test manager." in sentences(clerk.speaks("ar").opens("audit"))


def test_every_state_has_a_sentence():
    assert {f"action.{state}" for state in State} <= SENTENCES.keys()


def test_an_unknown_type_missing_data_and_erased_names_still_show(candles, clerk):
    chain.record("candles", "webhook.received", actor=SETUP, data={"event_id": "WH-1", "event_type": "A.B"})
    chain.record("candles", "policy.activated", actor=candles.owner.member.actor)
    chain.record("candles", "shop.painted", actor=SETUP, subject="walls", data={"colour": "{who}"})
    PersonalText.objects.all().delete()

    assert sentences(clerk.opens("audit"))[:3] == [
        "Tillguard recorded shop.painted.",
        "Version … of the policy was activated by (erased).",
        "PayPal sent the event A.B.",
    ]


def test_pages_hold_still_while_the_log_grows(candles, clerk, monkeypatch):
    monkeypatch.setattr("audit.views.PAGE_SIZE", 3)
    first = clerk.opens("audit")
    newest = numbers(first)[0]

    chain.record("candles", "shop.painted", actor=SETUP)

    older = clerk.opens("audit" + first.one("a", rel="next").attributes["href"])
    assert numbers(first) + numbers(older) == list(range(newest, newest - 6, -1))
    assert numbers(clerk.opens("audit", {"entry": "9" * 30}))[0] == newest + 1


@pytest.mark.parametrize("htmx", [True, False])
def test_verify_counts_a_sound_log(candles, clerk, htmx):
    answer = clerk.submits(clerk.opens("audit").one("form", id="verify"), htmx=htmx)

    assert f"The log is sound: {len(candles.log())} entries checked." in answer.text


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("old", "new", "fault"), [("person", "nobody", "was changed"), ("{", "", "not a log entry")])
def test_verify_names_the_first_bad_entry_and_the_page_survives_it(candles, clerk, old, new, fault):
    chain.record("candles", "shop.painted", actor=candles.owner.member.actor)
    entry = Entry.objects.get(type="shop.painted")
    chain.record("candles", "shop.swept", actor=SETUP)
    triggers.remove(connection)
    Entry.objects.filter(pk=entry.pk).update(line=entry.line.replace(old, new))
    triggers.install(connection)

    verdict = clerk.submits(clerk.opens("audit").one("form", id="verify")).one(id="verification")

    assert f"not sound at entry {entry.seq}." in verdict.text
    assert fault in verdict.text
    assert numbers(clerk.opens(verdict.one("a").attributes["href"]))[0] == entry.seq


def test_only_an_owner_is_offered_the_downloads_and_they_verify(manager, owner):
    assert not manager.opens("audit").all(class_="downloads")
    links = [link.attributes["href"] for link in owner.opens("audit").one(class_="downloads").all("a")]

    checkpoint, export, table, workbook = (owner.client.get(link).getvalue() for link in links)

    assert (
        verify_export(export.splitlines(), kept=[checkpoint]).size == json.loads(checkpoint)["checkpoint"]["size"] + 2
    )
    assert b"shop.created" in table
    assert workbook.startswith(b"PK")


def test_everyone_reads_the_policy_and_only_an_owner_is_offered_the_editor(clerk, owner):
    assert "id: refund-large" in clerk.opens("policy").one(class_="source").text
    assert [len(one.opens("policy").all("a", href="/s/candles/policy/edit")) for one in (clerk, owner)] == [0, 1]


def test_a_faulty_policy_is_shown_with_its_lines_and_kept(candles, owner):
    form = owner.opens("policy/edit").one("main").one("form")
    typed = "\n" + form.values["source"].replace("then: deny", "then: denny", 1)
    line = typed.split("\n").index("    then: denny") + 1

    page = owner.submits(form, to="policy/edit", source=typed)

    assert f"Line {line}: Unknown “denny”. Did you mean “deny”? then: denny" in page.text
    assert (page.status, page.values["source"]) == (400, typed)
    assert candles.owner.get("policy").json()["version"] == 1


def test_a_good_policy_is_activated_with_plain_line_ends(candles, owner):
    form = owner.opens("policy/edit").one("main").one("form")
    source = form.values["source"].replace("over: 50 USD", "over: 75 USD")

    owner.submits(form, source=source.replace("\n", "\r\n"))
    page = owner.submits(owner.opens("policy/draft/review").one("main").one("form"))

    assert "Version 2 is now the active policy." in page.text
    assert candles.owner.get("policy").json()["yaml"] == source


def test_an_editor_that_was_open_does_not_undo_a_newer_policy_unseen(candles, owner):
    form = owner.opens("policy/edit").one("main").one("form")
    mine = form.values["source"].replace("over: 50 USD", "over: 75 USD")
    candles.owner.extend_policy("# Somebody else's change")

    owner.submits(form, source=mine)
    assert candles.owner.get("policy").json()["version"] == 2

    owner.submits(owner.opens("policy/draft/review").one("main").one("form"))
    active = candles.owner.get("policy").json()["yaml"]
    assert active.startswith(mine)
    assert "# Somebody else's change" in active
