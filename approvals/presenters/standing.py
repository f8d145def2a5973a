"""Where an action stands, in plain words: the verdict, and what to do when it needs attention."""

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from approvals.models import Action
from approvals.states import State
from policy.language import Decision

_TONES = {
    **dict.fromkeys((State.CHECKING, State.QUEUED, State.EXECUTING, State.SUBMITTED), "busy"),
    **dict.fromkeys((State.AWAITING_CONFIRMATION, State.PENDING_APPROVAL, State.AWAITING_RELEASE), "wait"),
    **dict.fromkeys((State.UNCERTAIN, State.FAILED, State.REVERSED, State.DENIED, State.REJECTED), "bad"),
    State.SUCCEEDED: "good",
}

_NOT_SENT_YET = _("This is taking longer than it should. It goes on by itself once the workers and PayPal answer.")
_ADVICE = {
    State.UNCERTAIN: _(
        "It was sent, but PayPal may or may not have carried it out. Tillguard keeps checking. "
        "Do not ask for it again meanwhile."
    ),
    State.SUBMITTED: _("PayPal accepted it and has not finished, which can take days. Do not ask for it again."),
    State.FAILED: _("No money moved. Put the cause right and ask again if it is still needed, then dismiss this."),
    State.REVERSED: _(
        "It was done, and PayPal has since undone it. Settle it with the other party, then dismiss this."
    ),
    State.SUCCEEDED: _("Part of it did not go through. Pay that part again if it is still owed, then dismiss this."),
    State.AWAITING_RELEASE: _("Nothing has been sent. It goes to PayPal when a manager or an owner releases it."),
    State.CHECKING: _NOT_SENT_YET,
    State.QUEUED: _NOT_SENT_YET,
    State.EXECUTING: _NOT_SENT_YET,
}
_HELD = _(
    "It was sent, but PayPal may or may not have carried it out. Look for it in the shop's PayPal account. "
    "A manager can then record what happened, or send it again."
)


def tone_of(state: State) -> str:
    return _TONES.get(state, "idle")


def verdict_of(action: Action) -> StrOrPromise:
    match action.decision:
        case Decision.ALLOW:
            return _("Allowed")
        case Decision.DENY:
            return _("Not allowed")
        case Decision.NEEDS_APPROVAL if action.state == State.PENDING_APPROVAL:
            return _("Why it waits")
        case Decision.NEEDS_APPROVAL if action.state == State.AWAITING_CONFIRMATION:
            return _("It will need approval")
        case Decision.NEEDS_APPROVAL:
            return _("It needed approval")
    return ""


def advice_for(action: Action) -> StrOrPromise:
    """For an action that needs attention."""
    if action.state == State.UNCERTAIN and action.waits_for_a_person:
        return _HELD
    return _ADVICE.get(State(action.state), "")
