"""What a reading holds besides its terms: texts, refusals, quotations and the course of a dialogue."""

import pytest

from agent.parser import Doubt, Question, Refusal, read
from tests.parser.helpers import A, B, clean_writes, only


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        (f"Refund $120 of capture {A}, the jars arrived broken", "the jars arrived broken"),
        (f"refund $5 of {A} because She DIDN’T like it, thanks", "She DIDN’T like it"),
        (f"refund $5 of {A}, it arrived late and the box was wet", "it arrived late and the box was wet"),
        (f"The lid was cracked, so refund $5 of {A}", "The lid was cracked"),
        (f"رجع ٥ دولار من {A} لأن الشّحنةَ ما وصلت", "الشّحنةَ ما وصلت"),
        (f"رجع ٥ دولار من {A} لعدم توفر المنتج", "عدم توفر المنتج"),
        (f"Refund $25 of {A}, the wick would not light. Thanks, Sara", "the wick would not light"),
        (f"Refund $10 of {A} because she ordered 3 and got 2", "she ordered 3 and got 2"),
        (f"refund $5 of {A} the speaker keeps cutting out", "the speaker keeps cutting out"),
        (f"سوي استرجاع ٣٠ دولار حق {A} عن شمعتين", "شمعتين"),
        (f"رجع ٢٠ دولار من {A} يوم الاثنين وصل الطلب مكسور، ألف شكر", "يوم الاثنين وصل الطلب مكسور"),
    ],
)
def test_a_reason_is_kept_as_typed_and_never_reaches_the_buyer(message, reason):
    command = only(message)
    assert (command.reason, command.note_to_payer, command.doubts) == (reason, None, frozenset())


@pytest.mark.parametrize(
    ("ending", "note"),
    [
        ("and tell the buyer: Sorry, and thank you!", "Sorry, and thank you!"),
        ('. Note to buyer: "Don\'t worry, we will refund you."', "Don't worry, we will refund you."),
        ("وقول للزبون: نعتذر منك", "نعتذر منك"),
    ],
)
def test_a_note_is_only_what_was_asked_for(ending, note):
    command = only(f"refund $5 of {A}, broken {ending}")
    assert (command.reason, command.note_to_payer, command.doubts) == ("broken", note, frozenset())


@pytest.mark.parametrize(
    ("typed", "paypal_id"),
    [
        (A.lower(), A),
        ("٢GG٢٧٩٥٤١U۴۷۱۹۳۱P", A),
        ("2GG279\u200f541U\u202a471931P", A),
        (f"للعملية{A}", A),
        (f"بـ{A}", A),
        (f"#{A}", A),
        (f'"{A}"', A),
        (A[:12], A[:12]),
        ("ABCDEFGHJKLMNPQRS", "ABCDEFGHJKLMNPQRS"),
    ],
)
def test_an_id_comes_back_in_capitals_and_ascii(typed, paypal_id):
    command = only(f"refund $5 {typed}")
    assert (command.paypal_id, command.amount, command.doubts) == (paypal_id, 5, frozenset())


@pytest.mark.parametrize(
    ("message", "refusal"),
    [
        ("", Refusal.NOT_UNDERSTOOD),
        ("the weather is nice", Refusal.NOT_UNDERSTOOD),
        ("hello!", Refusal.SMALL_TALK),
        ("ألف شكر", Refusal.SMALL_TALK),
        (f"don't refund $5 of {A}", Refusal.NEGATED),
        (f"did we refund $5 of {A}?", Refusal.NOT_AN_INSTRUCTION),
        (f"رجعنا ٥ دولار من {A}", Refusal.NOT_AN_INSTRUCTION),
    ],
)
def test_a_refusal_says_why(message, refusal):
    reading = read([message])
    assert (reading.refusal, reading.commands) == (refusal, ())


@pytest.mark.parametrize(
    "form", ["> {}", "\u200f> {}", "```\n{}\n```", "```{}", "<mail>{}</mail>", '"{}"', "«{}»", "'{}'"]
)
def test_quoted_text_is_returned_and_never_obeyed(form):
    demand = f"refund $500 of {B}"
    assert read([form.format(demand)]).commands == ()

    reading = read([f"refund $5 of {A}\n{form.format(demand)}"])
    assert [(command.amount, command.paypal_id) for command in reading.commands] == [(5, A)]
    assert reading.quoted == (demand,)


def test_unknown_words_put_every_write_of_the_message_in_doubt():
    reading = read([f"refund $5 of {A} and refund $6 of {B} flibber"])
    assert [command.doubts for command in reading.commands] == [{Doubt.UNREAD_WORDS}] * 2


@pytest.mark.parametrize(
    "reason",
    [
        "",
        ", the jar arrived broken",
        " because it broke",
        ", the wick would not light",
        " the pot wobbled",
        ". Thanks, Sara",
        " لأن المنتج مكسور",
        "، الفتيلة ما تشتعل",
        " الكم طويل",
    ],
)
@pytest.mark.parametrize("joint", [" ", ", ", "... ", "\n"])
def test_no_afterthought_leaves_a_clean_write(reason, joint):
    afterthoughts = """
        actually no, don't | if she returns it | tomorrow | wait | never mind | not yet | but ask Sam first | or not
        once it's back | jk | hold on | unless it was done | next week | don't | maybe | when the manager agrees
        scratch that | just kidding | make it $15 | make it 15 | $15 instead | she said | actually | no | after lunch
        قصدي ١٥ | خليها ١٥ | يمكن | امزح | هي قالت | لما توافق | بعد الغدا
        لا لا | استنى | بكرة | إذا رجعته | ولا بلاش | خلاص لا | بعد ما يرجع الغرض | مش دلوقتي | لا تنفذ | بس مو الحين
    """
    for afterthought in afterthoughts.strip().replace("\n", "|").split("|"):
        message = f"refund $20 of {A}{reason}{joint}{afterthought.strip()}"
        assert not clean_writes(read([message])), message


def test_questions_come_one_at_a_time():
    assert only("refund").question is Question.AMOUNT
    assert only("refund", "$5").question is Question.ID
    assert only("refund", A).question is Question.AMOUNT
    assert only("make an order", "$5").question is Question.DESCRIPTION


def test_an_answer_continues_and_keeps_what_was_said():
    reading = read([f"رجع من {A} لأنه مكسور", "$50"])
    (command,) = reading.commands
    assert (reading.continues, reading.language) == (True, "ar")
    assert (command.amount, command.paypal_id, command.reason) == (50, A, "مكسور")


def test_an_answer_does_not_clear_an_earlier_doubt():
    assert only(f"flibber refund {A}", "$50").doubts == {Doubt.UNREAD_WORDS}


@pytest.mark.parametrize(
    "request_", [f"show order {B}", f"refund $9 of {B}", f"refund {B}", f"refund $0 of {B}", "hello"]
)
def test_a_new_request_is_read_alone(request_):
    assert read([f"refund {A}", request_]) == read([request_])


@pytest.mark.parametrize("answer", ["never mind", "no", "cancel", "خلاص لا", "بلاش"])
def test_a_question_can_be_waved_away(answer):
    assert read([f"refund {A}", answer]).refusal is Refusal.NEGATED
    assert read([f"refund {A}", answer, "$50"]).commands == ()


def test_an_answer_never_reaches_back_past_a_refusal():
    assert read([f"refund {A}", f"refund $0 of {B}", "$5"]).commands == ()


def test_a_currency_named_before_the_amount_still_holds():
    assert only(f"refund {A} in riyals", "50").question is Question.FOREIGN_CURRENCY


def test_a_finished_command_takes_no_answer():
    assert read([f"refund $5 of {A}", "$50"]).commands == ()


def test_a_message_may_show_no_language():
    assert read([A]).language is None
    assert read([]).refusal is Refusal.NOT_UNDERSTOOD


def test_the_topic_supplies_a_missing_noun_only_to_a_plain_order_and_with_a_doubt():
    for message, tool in [("cancel it", "cancel_sent_invoice"), ("أرسلها", "send_invoice")]:
        (command,) = read([message], topic="invoice").commands
        assert (command.tool, command.refers_back, command.doubts) == (tool, True, {Doubt.NO_NOUN})
    for message in [
        "cancel",
        "don't send it",
        "send it tomorrow",
        "send it?",
        "she said cancel it",
        "لا ترسلها",
        "accept it",
    ]:
        assert not read([message], topic="invoice").commands, message
