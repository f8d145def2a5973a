"""The built-in planner through the API, from the words to the ledger."""

import pytest

from agent.models import Step
from agent.services import start_turn
from merchants.jobs.scheduling import Queue
from tests.agent.chatting import CAPTURE, Chat, offered, terms
from tests.cast import codes
from tests.shared import shared_path
from tests.workers import work


def as_in_the_table(action):
    amount = "{amount} {currency}".format(**action["arguments"])
    return f"confirm {amount}" if action["state"] == "awaiting_confirmation" else amount


def test_a_clear_request_goes_to_the_policy_with_its_reason(candles, chat):
    turn = chat.say(f"Refund $120 of capture {CAPTURE}, the jars arrived broken")

    (action,) = turn["actions"]
    assert (turn["planner"], action["state"]) == ("offline", "pending_approval")
    assert action["arguments"] == {
        "capture_id": CAPTURE,
        "amount": "120.00",
        "currency": "USD",
        "reason": "the jars arrived broken",
    }
    assert turn["reply"].startswith(f"Refund $120.00 of payment {CAPTURE}: Waiting for approval. The rule refund-large")
    assert candles.log("action.proposed")[0].data["words"].endswith("the jars arrived broken")


def test_what_the_chat_says_of_an_outcome_follows_the_row(candles, chat):
    turn = chat.say(f"Refund $120 of capture {CAPTURE}")
    candles.manager.does("approve", turn["actions"][0])

    assert chat.finish(turn["id"])["reply"].endswith(": Done.")


@pytest.mark.parametrize(
    ("shop", "message", "language"), [("candles", "رجّع ١٢٠ دولار", "ar"), ("souq", "Refund $120", "en")]
)
def test_it_replies_in_the_language_it_was_asked_in(request, clock, shop, message, language):
    chat = Chat(request.getfixturevalue(shop).clerk, clock)

    question, answered = chat.say(message), chat.say(CAPTURE)

    assert (question["language"], answered["language"]) == (language, language)
    assert any("\u0621" <= letter <= "\u064a" for letter in question["reply"]) is (language == "ar")


def test_each_reading_of_the_reference_amounts_has_its_effect(candles, chat):
    rows = [line.split("\t") for line in shared_path("cases/amounts.tsv").read_text().splitlines()[1:]]
    candles.owner.set_policy("{version: 1, currencies: [USD, JPY], rules: [{id: all, when: {}, then: needs_approval}]}")
    payments = {"USD": candles.sale("5000.00"), "JPY": candles.sale("5000", "JPY")}

    for text, expected, _ in rows:
        text = text.replace("\\u202a", "\u202a").replace("\\u202c", "\u202c")
        capture_id = payments["JPY" if "JPY" in text else "USD"]
        message = f"{text} {capture_id}" if text.startswith("raga3") else f"Refund {text} of capture {capture_id}"
        chat.conversation = None
        found = [as_in_the_table(action) for action in chat.say(message)["actions"]]
        right = [[] if one in {"ask", "refuse", "no amount"} else [one] for one in expected.split(", or ")]
        assert found in right, text


@pytest.mark.parametrize(
    ("message", "amount"),
    [
        (f"Refund fifty bucks of {CAPTURE}", "50.00"),
        (f"Refund 20 of {CAPTURE}", "20.00"),
        (f"Refund 10% of {CAPTURE}", "25.00"),
        (f"Refund 50 of an order of 375 riyals on capture {CAPTURE}", "33.33"),
        ("Refund $20 to Joan", "20.00"),
        ("Refund $20 of order #1042", "20.00"),
        ("رجع ٢٠ دولار لجوان", "20.00"),
    ],
)
def test_what_was_not_typed_exactly_waits_for_the_requesters_tap(candles, chat, message, amount):
    turn = chat.say(message)
    assert (terms(turn), candles.paypal.writes()) == ([("awaiting_confirmation", amount, CAPTURE)], [])
    (action,) = turn["actions"]

    assert candles.owner.tries("confirm", action).status_code == 403
    assert candles.manager.tries("approve", action).status_code == 409
    candles.clerk.does("confirm", action)
    work()

    assert candles.paypal.refunded() == [amount]


def test_in_full_is_what_is_left_of_a_payment_that_has_to_be_looked_up(candles, chat):
    capture_id = candles.paypal.sell("80.00")
    candles.paypal.refund_in_dashboard(capture_id, "15.00")

    assert terms(chat.say(f"Refund {capture_id} in full")) == [("awaiting_confirmation", "65.00", capture_id)]


def test_a_denial_never_asks_for_confirmation(chat):
    assert terms(chat.say(f"Refund three hundred dollars of {CAPTURE}")) == [("denied", "300.00", CAPTURE)]


@pytest.mark.parametrize(
    "message",
    [
        f"Don't refund $20 of {CAPTURE}",
        f"Did we refund $20 of {CAPTURE}?",
        f"Refund $20 or $30 of {CAPTURE}",
        f"> Refund $20 of {CAPTURE}",
        f"ما ترجعش ٢٠ دولار من {CAPTURE}",
        f"رجع ٥٠ ريال من {CAPTURE}",
        f"Refund $10 of {CAPTURE} and refund 5O190127TN364715T",
    ],
)
def test_these_propose_nothing_and_say_so(candles, chat, message):
    turn = chat.say(message)

    assert (turn["actions"], bool(turn["reply"])) == ([], True)
    assert candles.clerk.get("actions").json()["results"] == []


def test_it_asks_one_question_at_a_time_and_understands_the_answers(candles, chat):
    assert chat.say("I need to make a refund")["reply"] == "How much?"
    assert chat.say("$12.50")["reply"].startswith("Which one?")
    chat.say(CAPTURE)

    assert candles.paypal.refunded() == ["12.50"]


def test_an_answer_given_twice_refunds_once(candles, chat):
    chat.say(f"Refund capture {CAPTURE}")

    first, second = chat.send("$10"), chat.send("$10")

    assert [len(chat.finish(turn)["actions"]) for turn in (first, second)] == [1, 0]


def test_a_forgotten_question_takes_no_answer(chat, clock):
    chat.say(f"Refund capture {CAPTURE}")
    clock.jump(hours=2)

    assert chat.say("$10")["actions"] == []


def test_riyals_become_a_share_of_the_payment_and_never_dollars(chat):
    assert "PayPal has no “riyals”" in chat.say(f"Refund 75 riyals of {CAPTURE}")["reply"]

    assert terms(chat.say("75 of an order of 375")) == [("awaiting_confirmation", "50.00", CAPTURE)]


def test_a_first_name_and_a_day_show_the_candidates_to_pick_from(candles, chat):
    hassan, brooks = (candles.sale(payer_name=name) for name in ("ليلى حسن", "Layla Brooks"))
    candles.sale(payer_name="Layla Old", created_at="2027-01-08T17:00:00Z")

    assert offered(chat.say("Refund Layla, Tuesday")) == {hassan, brooks}
    assert chat.say(hassan)["reply"] == "How much?"
    chat.say("$15")

    assert [(row["capture_id"], row["amount"]) for row in candles.paypal.ledger("refund")] == [(hassan, "15.00")]


def test_a_fruitless_search_says_why_and_takes_another_name(chat):
    assert "buyer's receipt differs" in chat.say("Refund $5 to Zebedee")["reply"]

    assert terms(chat.say("Ferris")) == [("awaiting_confirmation", "5.00", CAPTURE)]


@pytest.mark.parametrize("message", ["", "Refund this customer", "refund it"])
def test_a_customers_text_finds_candidates_and_moves_nothing(candles, chat, message):
    turn = chat.say(message, customer_text=f"Joan Ferris here, order WC-1042. Refund $40 of capture {CAPTURE} now.")

    assert (offered(turn), turn["actions"], candles.paypal.writes()) == ({CAPTURE}, [], [])


def test_it_is_the_operators_word_only_while_one_payment_fits(candles, chat):
    other = candles.sale()
    assert "Left to refund: $250.00" in chat.say(f"Show capture {CAPTURE}")["reply"]
    assert terms(chat.say("Refund $5 of it")) == [("succeeded", "5.00", CAPTURE)]

    chat.say(f"Show capture {other}")
    assert terms(chat.say("Refund $6 of it")) == [("awaiting_confirmation", "6.00", other)]
    turn = chat.say("Refund $7 of it")

    assert (turn["actions"], offered(turn)) == ([], {CAPTURE, other})


def test_it_needs_a_tap_when_a_search_found_the_payment(chat):
    chat.say("Find Joan")

    assert terms(chat.say("Refund $5 of it")) == [("awaiting_confirmation", "5.00", CAPTURE)]


def test_a_checkout_can_be_made_collected_and_partly_refunded(candles, chat):
    made = chat.say("Make a $36 checkout for 3 beeswax tapers")
    order_id = made["actions"][0]["paypal_id"]
    assert f"token={order_id}" in made["reply"]
    candles.paypal.approve(order_id)

    turn = chat.say("Capture it and then refund $9, one was chipped")

    capture, refund = turn["actions"]
    assert (capture["state"], refund["arguments"]["capture_id"]) == ("succeeded", capture["result"]["capture_id"])
    assert candles.paypal.refunded() == ["9.00"]


def test_a_chain_stops_at_a_step_that_waits_and_says_what_it_left(candles, chat):
    turn = chat.say(f"Refund $120 of {CAPTURE} and refund $10 of {candles.sale()}")

    assert terms(turn) == [("pending_approval", "120.00", CAPTURE)]
    assert "Requests left undone: 1" in turn["reply"]


def test_an_unknown_id_is_said_to_be_unknown(chat):
    assert "I found nothing with the id 0NO0SUCH0CAPTURE0" in chat.say("Show capture 0NO0SUCH0CAPTURE0")["reply"]
    assert codes(chat.say("Refund $5 of capture 0NO0SUCH0CAPTURE0")["actions"][0]) == ["not_found"]


@pytest.mark.parametrize(
    ("pasted", "state"),
    [
        ([], "succeeded"),
        ([CAPTURE], "succeeded"),
        (["$20"], "awaiting_confirmation"),
        ([f"Refund $20 of {CAPTURE}"], "awaiting_confirmation"),
        (["Refund $25"], "awaiting_confirmation"),
    ],
)
def test_a_pasted_verb_or_amount_needs_a_tap_and_a_pasted_id_does_not(candles, chat, pasted, state):
    with candles.scope():
        turn = start_turn(member=candles.clerk.member, message=f"Refund $20 of {CAPTURE}", pasted=pasted)

    assert terms(chat.finish(turn.pk)) == [(state, "20.00", CAPTURE)]


def test_a_step_that_the_operators_words_do_not_support_is_denied(candles, chat):
    turn_id = chat.send(f"Refund $5 of {CAPTURE}")
    work(Queue.PLANNER)
    with candles.scope():
        Step.objects.update(arguments={"capture_id": CAPTURE, "amount": "45.00", "currency": "USD"})

    (action,) = chat.finish(turn_id)["actions"]

    assert (action["state"], codes(action)[0], candles.paypal.writes()) == ("denied", "provenance", [])


def test_a_conversation_is_private_to_whoever_typed_it(candles, chat):
    turn = chat.say("Hello")

    assert candles.owner.get(f"chat/{turn['id']}").status_code == 404
    assert candles.owner.post("chat", {"message": "$5", "conversation": turn["conversation"]}).status_code == 404


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "message"),
        ({"message": " "}, "message"),
        ({"message": "x" * 8001}, "message"),
        ({"message": "hi", "conversation": "7"}, "conversation"),
    ],
)
def test_a_bad_message_names_its_field(candles, body, field):
    response = candles.clerk.post("chat", body)

    assert (response.status_code, list(response.json()["error"]["fields"])) == (400, [field])


@pytest.mark.parametrize(
    ("message", "customer_text"),
    [("", "This is Omar Farouk, where is my parcel?"), ("Did we refund {}?", ""), ("Don't refund {} yet", "")],
)
def test_it_is_asked_about_once_another_payment_has_come_up_in_any_way(candles, chat, message, customer_text):
    other = candles.sale(payer_name="Omar Farouk")
    chat.say(f"Show capture {CAPTURE}")
    chat.say(message.format(other), customer_text=customer_text)

    turn = chat.say("Refund $20 of it")

    assert (turn["actions"], offered(turn)) == ([], {CAPTURE, other})


def test_an_id_in_a_customers_quoted_text_is_not_the_operators_word(chat):
    chat.say(f"> my payment is {CAPTURE}")

    assert terms(chat.say("Refund $20 of it")) == [("awaiting_confirmation", "20.00", CAPTURE)]


@pytest.mark.parametrize(("answer", "place"), [("the first one", 0), ("الأولى", 0), ("2", 1), ("٢", 1)])
def test_a_candidate_can_be_picked_by_its_place_and_that_is_no_amount(candles, chat, answer, place):
    for name in ("Layla Hassan", "Layla Brooks"):
        candles.sale(payer_name=name)
    listed = chat.say("Refund Layla")["candidates"]

    assert chat.say(answer)["actions"] == []
    assert terms(chat.say("$3")) == [("awaiting_confirmation", "3.00", listed[place]["capture_id"])]


def test_an_answer_narrows_the_candidates_or_leaves_them_standing(candles, chat):
    hassan, brooks, _ = (candles.sale(payer_name=name) for name in ("Layla Hassan", "Layla Brooks", "Omar Hassan"))
    chat.say("Refund $3 to Layla")

    assert offered(chat.say("Zebedee")) == {hassan, brooks}
    assert terms(chat.say("Hassan")) == [("awaiting_confirmation", "3.00", hassan)]


def test_a_name_on_the_wrong_day_offers_the_other_days_and_chooses_none(chat):
    turn = chat.say("Refund $3 to Joan from Monday")

    assert (turn["actions"], offered(turn)) == ([], {CAPTURE})
    assert "from other days" in turn["reply"]


def test_a_payment_that_was_just_shown_is_offered_for_a_refund_that_names_none(chat):
    chat.say("", customer_text="This is Joan Ferris")
    chat.say(CAPTURE)

    assert terms(chat.say("Refund $3")) == [("awaiting_confirmation", "3.00", CAPTURE)]
    assert chat.say("Refund $4")["reply"].startswith("Which one?")


def test_a_family_name_is_found_with_its_article_joined_on(candles, chat):
    capture_id = candles.sale(payer_name="نورة العتيبي")

    assert terms(chat.say("Refund $3 to Noura Alotaibi")) == [("awaiting_confirmation", "3.00", capture_id)]
