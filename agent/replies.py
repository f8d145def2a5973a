"""What the chat says. Everything about an outcome comes from the action's row as it is now."""

import re
from collections.abc import Iterator

from django.utils import translation
from django.utils.translation import gettext_lazy as _

from agent import phrases
from agent.models import Step, Turn
from approvals.catalogue import READ_TOOLS, sentence_of
from approvals.models import Action
from approvals.states import State
from merchants.wording import render

WRITING = _("Written by the model from a customer's text. Check it before you rely on it.")
SAYING = _("The model says this, and has changed nothing")
_ONE_QUESTION = re.compile(r"[^,،;؛:!\n–—]+[?؟]")


def reply_to(turn: Turn) -> str:
    """In the language that it was asked in."""
    with translation.override(turn.language):
        lines = [line for step in turn.steps.all() if (line := _about_step(step))]
        writing = f"{WRITING}\n{turn.writing}" if turn.writing else ""
        closing = [_marked(turn.model_says), writing, *(render(one) for one in (turn.remark, turn.fallback) if one)]
        return "\n".join([*lines, *filter(None, closing)])


def _marked(words: str) -> str:
    """Anything but a bare question could be taken for a report."""
    is_a_question = _ONE_QUESTION.fullmatch(words) and ". " not in words
    return f"{SAYING}:\n{words}" if words and not is_a_question else words


def _about_step(step: Step) -> str:
    if step.action:
        return " ".join([*([render(phrases.REPEATED())] if step.is_a_repeat else []), *_about_action(step.action)])
    if step.result is not None:
        return render(READ_TOOLS[step.tool].sentence(step.result))
    return step.problem


def _about_action(action: Action) -> Iterator[str]:
    yield f"{render(sentence_of(action))}: {State(action.state).label}."
    if action.state in {State.DENIED, State.PENDING_APPROVAL}:
        yield from (render(reason["message"]) for reason in action.reasons if reason["decision"] == action.decision)
    yield from map(render, action.warnings)
    if action.notice:
        yield render(action.notice["message"])
    if action.result and (link := action.result.get("approval_url")):
        yield link
