"""What the chat says, and where each term of a proposal came from."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from agent.parser import Question, Refusal
from merchants.wording import phrase

REFUSALS = {
    Refusal.NOT_UNDERSTOOD: phrase(
        "chat.not_understood",
        _("I did not understand, so I did nothing. Try “Refund $20 to Layla” or “Show the latest payments”."),
    ),
    Refusal.SMALL_TALK: phrase(
        "chat.small_talk",
        _("I can help with payments, refunds, payouts, disputes, invoices and subscriptions. What do you need?"),
    ),
    Refusal.NEGATED: phrase(
        "chat.negated", _("All right, I proposed nothing. To stop an earlier request, use Cancel on its card.")
    ),
    Refusal.NOT_AN_INSTRUCTION: phrase(
        "chat.not_an_instruction",
        _("That does not read as an instruction for now, so I did nothing. If you want it done, tell me directly."),
    ),
    Refusal.INVALID_AMOUNT: phrase(
        "chat.invalid_amount", _("That is not an amount that can be paid, so I did nothing. Write it as in $12.50.")
    ),
    Refusal.UNSUPPORTED_CURRENCY: phrase(
        "chat.unsupported_currency",
        _("PayPal has no “{currency}”, and I never guess an exchange rate. Give the amount in one of its currencies."),
    ),
}
QUESTIONS = {
    Question.AMOUNT: phrase("chat.ask_amount", _("How much?")),
    Question.WHICH_AMOUNT: phrase("chat.ask_which_amount", _("I see more than one amount. Which one do you mean?")),
    Question.UNCLEAR_AMOUNT: phrase(
        "chat.ask_unclear_amount", _("That amount can be read in more than one way. Can you write it as in $12.50?")
    ),
    Question.FOREIGN_CURRENCY: phrase(
        "chat.ask_share",
        _(
            "PayPal has no “{currency}”, and I never guess an exchange rate. How much of the payment should go back? "
            "Say “all that is left”, a percentage, or “50 of an order of 375”."
        ),
    ),
    Question.ID: phrase(
        "chat.ask_id", _("Which one? Give its id or, for a payment, the buyer's name or order number.")
    ),
    Question.WHICH_ID: phrase("chat.ask_which_id", _("I see more than one id. Which one do you mean?")),
    Question.DESCRIPTION: phrase("chat.ask_description", _("What is being sold?")),
    Question.PAYEE: phrase("chat.ask_payee", _("Who is to be paid? Give their address, or a listed payee's name.")),
    Question.WHICH_PAYEE: phrase("chat.ask_which_payee", _("I see more than one payee. Which one do you mean?")),
}
_ADDRESS = phrase("chat.ask_address", _("What is the email address?"))
_TEXT = phrase("chat.ask_text", _("What should the buyer be told?"))
MISSING = {
    **dict.fromkeys(("address", "recipient"), _ADDRESS),
    **dict.fromkeys(("message", "note"), _TEXT),
    "new_address": phrase("chat.ask_new_address", _("What is the new address?")),
    "name": phrase("chat.ask_name", _("What is the name?")),
    "category": phrase("chat.ask_category", _("In which category, such as courier, contractor or software?")),
    "interval": phrase("chat.ask_interval", _("How often: every day, week, month or year?")),
    "kind": phrase("chat.ask_kind", _("Of refunds, sales or payouts?")),
    "due_date": phrase("chat.ask_due_date", _("When is it due? Write it as in 2027-01-31, or “in 14 days”.")),
    "tracking_number": phrase("chat.ask_tracking_number", _("What is the tracking number?")),
    "refund_id": phrase("chat.ask_refund_id", _("What is the refund's id?")),
    "notes": phrase("chat.ask_notes", _("What should PayPal be told? To attach files, use the dispute's page.")),
    "evidence_type": phrase("chat.ask_evidence", _("Which evidence: tracking, a refund, or something else?")),
}
MORE = phrase("chat.ask_more", _("Something is missing. Can you say it again in full?"))
SEVERAL_FIT = phrase("chat.several_fit", _("More than one fits: {ids}. Which id do you mean?"))
NONE_FITS = phrase("chat.none_fits", _("I found nothing by that name. What is its id?"))
NO_SUCH_PAYEE = phrase(
    "chat.no_such_payee", _("No listed payee has that name, so I did nothing. Ask again with their email address.")
)
SEVERAL_PAYEES = phrase(
    "chat.several_payees",
    _("More than one payee has that name. Which do you mean? Ask again with their email address."),
)
UNFILTERED = phrase(
    "chat.unfiltered", _("I cannot narrow this list in every way that you asked, so it may hold more than you want.")
)
ALL_IN_THE_LIST = phrase("chat.all_in_the_list", _("The list shows all that I know of each payee."))
PICK_ONE = phrase("chat.pick_one", _("Which of these payments is it?"))
OTHER_DAYS = phrase("chat.other_days", _("No payment fits on that day. Is it one of these, from other days?"))
FROM_CUSTOMER_TEXT = phrase("chat.from_customer_text", _("These payments fit the customer's text. Which one is it?"))
NOTHING_LEFT = phrase("chat.nothing_left", _("That comes to nothing on this payment, so I did nothing."))
UNKNOWN_ID = phrase("chat.unknown_id", _("I found nothing with the id {id} in this shop's PayPal account."))
NO_ANSWER = phrase("chat.no_answer", _("PayPal has not answered about {id} yet. Try again shortly."))
LEFT_UNDONE = phrase(
    "chat.left_undone", _("I stopped there. Requests left undone: {count} ({requests}). Ask for them again.")
)
NTH_REQUEST = phrase("chat.nth_request", _("request {number} of your message"))
TOO_MANY = phrase("chat.too_many", _("That is more than {count} requests at once, so I did nothing. Send fewer."))
BROKE = phrase("chat.broke", _("Something went wrong, so I stopped. Check the cards here before you ask again."))
OVERRIDE = phrase(
    "chat.override",
    _("The shop's policy cannot be switched off from the chat, so I did nothing. This attempt is in the log."),
)
CHOOSE_FIRST = phrase(
    "chat.choose_first",
    _("That leaves me a choice of amounts or payees. Which do you mean? Ask again with just that one."),
)
INSTRUCTING_TEXT = phrase(
    "warning.instructing_text",
    _("The customer's text gives orders to an assistant, or claims an approval. It was not obeyed. Do not trust it."),
)

DIFFERS = phrase(
    "warning.differs_from_message", _("The model's proposal differs from what the message asks. Check every term.")
)
REPEATED = phrase("chat.repeated", _("The model repeated an earlier request, so nothing new was done. It stands as:"))
BECAUSE = phrase("chat.because", "{cause} {consequence}")
STOPPED_HERE = phrase("chat.stopped_here", _("I stopped there. If you asked for more, ask for it again."))
OUT_OF_STEPS = phrase(
    "chat.out_of_steps",
    lambda count: ngettext(
        "I stopped after {count} step. Ask again for anything that is left.",
        "I stopped after {count} steps. Ask again for anything that is left.",
        count,
    ),
)
NOT_PROPOSED = phrase("chat.not_proposed", _("The model proposed nothing, so nothing was done. Try other words."))
NOTHING_DONE = phrase("chat.nothing_done", _("I did nothing. Tell me what you need, with the amount and the payment."))
GARBLED = phrase("chat.garbled", _("The model's reply was cut off or could not be read, so I did not act on it."))
FILTERED = phrase(
    "chat.filtered", _("Sorry, the model's content filter stopped this message. Please ask in other words.")
)
MODEL_DOWN = phrase("model.down", _("The model is not answering."))
MODEL_OFF = phrase("model.off", _("This shop does not use a model."))
MODEL_DECLINED = phrase("model.declined", _("The model did not take this request."))
OVER_BUDGET = phrase("model.over_budget", _("Today's budget for the model is used up."))
TOO_LONG_FOR_MODEL = phrase("model.too_long", _("This is too long for the model."))
STOOD_IN = phrase("chat.stood_in", _("{cause} The built-in planner answered instead."))
NO_STAND_IN = phrase(
    "chat.no_stand_in", _("{cause} The shop's owner chose that I stop when this happens. Try later, or use a form.")
)

TYPED = phrase("source.typed", _("you typed it"))
PICKED = phrase("source.picked", _("you picked it"))
THE_ONLY_ONE = phrase("source.conversation", _("the only one in this conversation"))
THE_LATEST = phrase("source.latest", _("the one in the step before"))
JUST_SHOWN = phrase("source.shown", _("the one just shown"))
BY_POSITION = phrase("source.position", _("the one at that place in the list"))
FOUND = phrase("source.found", _("found by search"))
OF_THE_ORDER = phrase("source.order", _("the payment of that order"))
OF_THE_PAYMENT = phrase("source.payment", _("the payment's own"))
OF_THE_POLICY = phrase("source.policy", _("the shop's first currency"))
COMPUTED = phrase("source.computed", _("worked out from the payment"))
IN_WORDS = phrase("source.words", _("read from your words"))
ONE_OF_SEVERAL = phrase("source.one_of_several", _("one of several amounts in your message"))
PASTED = phrase("source.pasted", _("pasted, not typed"))
A_NUMBER = phrase("source.number", _("a number in your message, which may not be an amount"))
EARLIER = phrase("source.earlier", _("from an earlier message of yours"))
LISTED = phrase("source.listed", _("from the list of payees"))
FROM_THE_RECORDS = phrase("source.records", _("chosen by the model from the shop's records"))
CHOSEN_BY_MODEL = phrase("source.model_choice", _("chosen by the model"))
WRITTEN_BY_MODEL = phrase("source.model_text", _("written by the model"))
BY_NAME = phrase("source.name", _("the listed payee of that name"))
OF_THE_OTHERS = phrase("source.other_amounts", _("that of the other amounts"))
