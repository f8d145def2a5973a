"""How each operation is offered."""

from dataclasses import dataclass
from typing import Literal

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Button:
    operation: str
    label: StrOrPromise
    look: Literal["primary", "plain", "danger", "minor", "quiet"]
    # With a final label it takes two steps: the first opens a panel with the warning and the note.
    final_label: StrOrPromise = ""
    warning: StrOrPromise = ""
    note_label: StrOrPromise = ""
    asks_password: bool = False
    asks_amount: bool = False  # The note is then optional.


_HOW_DO_YOU_KNOW = _("How do you know? Your note goes into the log.")

BUTTONS = {
    button.operation: button
    for button in (
        Button("confirm", _("Confirm"), "primary"),
        Button("approve", _("Approve"), "primary"),
        Button("accept_offer", _("Accept the offer"), "primary"),
        Button("ask_again", _("Ask again"), "primary"),
        Button("answer", _("Answer"), "primary", final_label=_("Send the answer"), note_label=_("Your answer")),
        Button("release", _("Release"), "primary"),
        Button(
            "reject",
            _("Reject"),
            "danger",
            final_label=_("Reject this request"),
            note_label=_("Why not? The person who asked sees this."),
        ),
        Button(
            "ask",
            _("Ask a question"),
            "minor",
            final_label=_("Send the question"),
            note_label=_("Your question for the person who asked"),
        ),
        Button(
            "offer",
            _("Offer less"),
            "minor",
            final_label=_("Offer this amount"),
            note_label=_("Why? This is optional."),
            asks_amount=True,
        ),
        Button(
            "resend",
            _("Send again"),
            "plain",
            final_label=_("It is not in PayPal: send it again"),
            warning=_("Look in PayPal first. If the first request did arrive, the money could move twice."),
        ),
        Button(
            "settle_succeeded",
            _("It went through"),
            "plain",
            final_label=_("Record it as done"),
            note_label=_HOW_DO_YOU_KNOW,
        ),
        Button(
            "settle_failed",
            _("It did not go through"),
            "plain",
            final_label=_("Record it as failed"),
            note_label=_HOW_DO_YOU_KNOW,
        ),
        Button("dismiss", _("Dismiss"), "plain"),
        Button("cancel", _("Cancel request"), "quiet"),
        Button("reconcile", _("Check with PayPal again"), "quiet"),
    )
}

APPROVE_OWN = Button(
    "approve",
    _("Approve it yourself"),
    "primary",
    final_label=_("Approve my own request"),
    warning=_("No one else can approve this. The log will show that you approved your own request."),
    asks_password=True,
)
