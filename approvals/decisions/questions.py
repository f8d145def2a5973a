"""An approver's question, and the requester's answer. Neither changes the terms or stops anyone from deciding."""

from django.utils import timezone
from django.utils.translation import gettext as _

from approvals import phrases
from approvals.announcements import tell
from approvals.decisions.approving import Given
from approvals.models import Action, Question
from approvals.people import voice_of
from approvals.transitions import amend, log, said_about
from merchants.errors import Conflict, invalid_field
from merchants.models import Member


def open_question(action: Action) -> Question | None:
    return next((one for one in action.questions.all() if one.answered_at is None), None)


def has_no_open_question(action: Action, member: Member) -> None:
    if open_question(action):
        raise Conflict("question_open", _("A question is waiting for its answer already."))


def has_an_open_question(action: Action, member: Member) -> None:
    if not open_question(action):
        raise Conflict("no_question", _("No question is waiting for an answer."))


def ask(action: Action, member: Member, given: Given) -> None:
    Question.objects.create(shop_id=action.shop_id, action=action, asker=member, text=_words(given))
    data = said_about(action, note=given.note, delegation=voice_of(member, action).delegation)
    # The feed follows `moved_seq`, and is how an agent hears of it.
    amend(action, moved_seq=log(action, "questioned", actor=member.actor, data=data))
    tell([action.requester], phrases.HAS_A_QUESTION, action)


def answer(action: Action, member: Member, given: Given) -> None:
    question = action.questions.get(answered_at=None)
    question.answer, question.answered_at = _words(given), timezone.now()
    question.save()
    log(action, "answered", actor=member.actor, data=said_about(action, note=given.note))
    tell([question.asker], phrases.HAS_AN_ANSWER, action)


def _words(given: Given) -> str:
    if not given.note:
        raise invalid_field("reason", _("This is required."), code="note_required")
    return given.note
