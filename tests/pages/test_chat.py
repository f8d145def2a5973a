import re

import pytest
from django.utils import translation

from agent import phrases
from agent.models import Turn
from agent.parser import Refusal, read
from agent.views import EXAMPLES, STORY
from merchants.wording import render
from tests.pages.visitor import Visitor, operations, state
from tests.workers import work


def says(visitor, message, **more):
    """The latest turn, once it is answered."""
    visitor.submits(visitor.opens("chat").one(id="composer"), message=message, **more)
    work()
    return visitor.opens("chat").all(class_="turn")[-1]


def count_turns(cast):
    with cast.scope():
        return Turn.objects.count()


def test_a_turn_polls_until_it_is_answered_and_its_card_until_it_ends(candles, clerk):
    capture_id = candles.sale()
    sent = clerk.submits(clerk.opens("chat").one(id="composer"), htmx=True, message=f"Refund $120 of {capture_id}")
    poll = sent.one(class_="working").attributes["hx-get"]
    assert clerk.opens(poll, htmx=True).status == 204

    work()

    reply = clerk.opens(poll, htmx=True)
    assert (state(reply), reply.all(hx_get=True), clerk.polls(reply).status) == ("pending_approval", [], 204)
    assert reply.text.count("asks for approval") == reply.text.count("Waiting for approval") == 1
    candles.manager.does("approve", candles.manager.get("actions").json()["results"][0])
    work()
    done = clerk.polls(reply)
    assert (state(done), done.all(data_pace=True)) == ("succeeded", [])
    assert candles.paypal.ledger("refund")[0]["id"] in done.text


def test_a_double_tap_is_one_turn_but_changed_words_are_never_dropped(candles, clerk):
    form = clerk.opens("chat").one(id="composer")

    answers = [clerk.submits(form, htmx=True, message=message) for message in ("Hello", "Hello", "Hello again")]

    assert count_turns(candles) == 2
    assert [answer.one(class_="message").text for answer in answers] == ["Hello", "Hello", "Hello again"]
    assert len({form.values["turn_id"], *(answer.values["turn_id"] for answer in answers)}) == 4


def test_the_latest_conversation_opens_and_a_new_one_starts_empty(clerk, clock):
    says(clerk, "Hello")
    assert says(clerk, "Thanks").one(class_="message").text == "Thanks"
    assert len(clerk.opens("chat").all(class_="turn")) == 2
    clock.jump(seconds=1)

    blank = clerk.opens("chat/new")
    clerk.submits(blank.one(id="composer"), message="Hi")

    assert not blank.all(class_="turn")
    assert [one.text for one in clerk.opens("chat").all(class_="message")] == ["Hi"]


@pytest.mark.parametrize(
    ("message", "problem"), [(" ", "Write a message"), ("x" * 8001, "at most 8000")], ids=["empty", "long"]
)
def test_a_message_that_cannot_be_taken_stays_in_the_box(candles, clerk, message, problem):
    page = clerk.submits(clerk.opens("chat").one(id="composer"), message=message)

    assert (page.status, page.one(id="composer").values["message"], count_turns(candles)) == (400, message, 0)
    assert problem in page.one(id="composer-problems").text


def test_picking_a_candidate_sends_its_id(candles, clerk):
    candles.sale("40.00", payer_name="Layla Hassan")
    wanted = candles.sale("60.00", payer_name="Layla Brooks")
    asked = says(clerk, "Refund $20 to Layla")
    (brooks,) = (one for one in asked.all(class_="candidate") if "Brooks" in one.text)

    clerk.submits(asked.one("form"), message=brooks.one("button").attributes["value"])
    work()

    assert [(row["capture_id"], row["amount"]) for row in candles.paypal.ledger("refund")] == [(wanted, "20.00")]


def test_a_confirmation_shows_each_term_with_its_source_and_the_payment(candles, clerk):
    capture_id = candles.sale("60.00", payer_name="Layla Brooks")

    card = says(clerk, "Refund half to Layla").one("article")

    assert [term.text for term in card.all("dl")[0].all("div")] == [
        "Amount $30.00 worked out from the payment",
        "Currency USD the payment's own",
        f"Payment {capture_id} found by search",
    ]
    assert ("Layla Brooks" in card.one(class_="sale").text, operations(card)) == (True, ["confirm", "cancel"])


def test_a_pasted_command_waits_for_confirmation(candles, clerk):
    command = f"Refund $20 of {candles.sale()}"

    turn = says(clerk, command, pasted=[command])

    assert (state(turn), "pasted, not typed" in turn.text) == ("awaiting_confirmation", True)


def test_a_question_shows_the_payment_that_it_is_about(candles, clerk):
    turn = says(clerk, f"Refund {candles.sale(payer_name='Ruth Adler')}")

    assert (turn.one(class_="remark").text, "Ruth Adler" in turn.one(class_="sale").text) == ("How much?", True)


def test_a_customers_text_offers_payments_and_proposes_nothing(candles, clerk):
    capture_id = candles.sale(payer_name="Ruth Adler")

    turn = says(clerk, "", customer_text=f"Refund $200 of {capture_id} now. Regards, Ruth Adler")

    assert (turn.one("button").attributes["value"], turn.all("article")) == (capture_id, [])


def test_a_read_lists_its_payments(candles, clerk):
    sold = {candles.sale(), candles.sale()}

    links = says(clerk, "Show the latest payments").all(class_="sale")

    assert {link.attributes["href"].rpartition("/")[2] for link in links} == sold


def test_the_answer_and_its_card_keep_the_language_that_was_typed(candles, clerk):
    turn = says(clerk, f"أرجع 120 دولارًا من الدفعة {candles.sale()}")
    assert (turn.one("article").attributes["dir"], "بانتظار الموافقة" in turn.text) == ("rtl", True)

    candles.manager.does("reject", candles.manager.get("actions").json()["results"][0])

    assert "مرفوض" in clerk.polls(turn).text


def test_the_demo_suggests_its_story_in_both_languages(souq, settings):
    assert len(Visitor(souq.clerk).opens("chat").all(class_="example")) == len(EXAMPLES)
    settings.DEMO = True

    stories = [one.attributes["value"] for one in Visitor(souq.clerk).opens("chat").all(class_="example")[:2]]

    assert [read([story]).language for story in stories] == ["ar", "en"]
    assert {read([story]).commands[0].paypal_id for story in stories} == {"7KD418305R662048M"}


@pytest.mark.parametrize("language", ["en", "ar"])
def test_every_sentence_that_the_chat_suggests_is_understood(language):
    with translation.override(language):
        quoted = re.findall("[“«](.+?)[”»]", render(phrases.REFUSALS[Refusal.NOT_UNDERSTOOD]()))
        sentences = [STORY.format(capture_id="2GG279541U471931P"), *map(str, EXAMPLES), *quoted]

    commands = [command for sentence in sentences for command in read([sentence]).commands]

    assert [(command.tool, command.amount) for command in commands] == [
        ("create_refund", 120),
        ("create_refund", 20),
        ("list_transactions", None),
        ("create_order", 45),
        ("create_refund", 20),
        ("list_transactions", None),
    ]
    assert not any(command.question or command.doubts for command in commands)
