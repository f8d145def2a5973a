"""The job that plans a turn. It picks up from what it has stored, so it can be killed and run again."""

import logging
from datetime import timedelta

from django.db import Error
from django.utils import translation

from agent import phrases
from agent.dialogue import Dialogue, place
from agent.model import endings
from agent.model import planner as model
from agent.model.asking import Unavailable
from agent.model.preferences import mode
from agent.models import Mode, Turn
from agent.offline import planner as offline
from agent.parser import Question, terms_in
from agent.selectors import turns
from agent.steps import NotYet, amend, finish, went_through
from audit import chain
from audit.chain import Personal
from merchants.models import Shop
from policy.signals.scanner import Kind, scan

logger = logging.getLogger(__name__)

_CHOICES = {Question.WHICH_AMOUNT, Question.WHICH_ID, Question.WHICH_PAYEE}


def plan(shop: Shop, subject: str) -> timedelta | None:
    turn = turns().get(pk=subject)
    if turn.status == Turn.Status.DONE:
        return None
    try:
        _begin(turn)
        with translation.override(turn.language):
            _plan(turn, Dialogue.ending_in(turn))
    except NotYet as pause:
        return pause.wait
    except Error:
        raise
    except Exception:
        # Somebody is waiting for this reply, and the same words would fail the same way again.
        logger.exception("The planner failed on turn %s.", turn.pk)
        finish(turn, phrases.BROKE())
    return None


def _begin(turn: Turn) -> None:
    before = turn.conversation.turns.filter(number=turn.number - 1).first()
    if before and before.status == Turn.Status.RUNNING:
        raise NotYet
    known = (turn.follows_id, turn.language)
    place(turn, after=before)
    turn.language = Dialogue.ending_in(turn).reading.language or turn.language
    if (turn.follows_id, turn.language) != known:
        amend(turn, follows=turn.follows, names_target_of=turn.names_target_of, language=turn.language)


def _plan(turn: Turn, dialogue: Dialogue) -> None:
    terms, wanted = terms_in(turn.message), mode()
    if Kind.OVERRIDE in scan(terms.own_text):
        return _refuse_override(turn)
    # A model would make the choice itself, and only the person can.
    has_a_choice = any(command.question in _CHOICES for command in dialogue.reading.commands)
    if wanted is Mode.BUILT_IN and not turn.is_kept_from_model:
        amend(turn, is_kept_from_model=True)
    if turn.is_kept_from_model or turn.fallback or has_a_choice:
        return _plan_offline(turn, dialogue)
    if terms.offers_a_choice:
        return finish(turn, phrases.CHOOSE_FIRST())
    try:
        return model.plan(turn, dialogue)
    except Unavailable as outage:
        if wanted is Mode.MODEL_ONLY:
            return endings.after_a_stop(dialogue, otherwise=phrases.NO_STAND_IN(cause=outage.cause))
        amend(turn, fallback=phrases.STOOD_IN(cause=outage.cause))
    return _plan_offline(turn, dialogue)


def _plan_offline(turn: Turn, dialogue: Dialogue) -> None:
    # A model's write may stand for any of the commands. The decider says which, or else none is carried out again.
    if step := next(filter(model.is_the_models_own, turn.steps.all()), None):
        went_through(step)
        return endings.after_a_stop(dialogue)
    if turn.planner != Turn.Planner.OFFLINE:
        amend(turn, planner=Turn.Planner.OFFLINE)
    return offline.plan(turn, dialogue)


def _refuse_override(turn: Turn) -> None:
    with chain.locked(turn.shop_id):
        actor, data = turn.conversation.member.actor, {"words": Personal(turn.message)}
        chain.record(turn.shop_id, "chat.override_refused", actor=actor, subject=str(turn.pk), data=data)
        finish(turn, phrases.OVERRIDE(), is_kept_from_model=True)
