"""All that a model with tools is told of a conversation. No third party's text passes through here.

It gets the operator's own words, its own earlier replies, and the typed fields of results. Customers' texts, the
mirror's names and notes, and whatever a call without tools wrote go from the database to the screen.
"""

from collections.abc import Iterator
from typing import Any

from django.utils import translation

from agent.llm.messages import Entry, Reply, Result, Said, ToolCall
from agent.models import Round, Step, Turn
from agent.parser import terms_in
from approvals.catalogue import TOOLS
from approvals.catalogue.terms import Kind, flatten
from merchants.errors import Invalid
from merchants.wording import render

_WITHHELD = {"third_party", "next", "hint"}
_MOST_ROWS = 5
_CUSTOMER_TEXT = "[A customer's text is attached. You cannot read it.]"
_NOT_RUN = {"error": "Not run. Make one change at a time, and ask again for this one if it is still wanted."}


def entries_of(turn: Turn) -> list[Entry]:
    words = [terms_in(turn.message).own_text, _CUSTOMER_TEXT if turn.customer_text else ""]
    entries: list[Entry] = [Said(role="user", text="\n".join(filter(None, words)))]
    steps = {step.number: step for step in turn.steps.all()}
    for one in turn.rounds.all():
        entries += _round(one, steps)
    planned = {number for one in turn.rounds.all() for number in one.steps.values()}
    for step in (step for number, step in steps.items() if number not in planned):
        entries += _as_if_called(step)
    return [*entries, _closing(turn)] if turn.status == Turn.Status.DONE else entries


def _round(one: Round, steps: dict[int, Step]) -> Iterator[Entry]:
    reply = one.read()
    if reply.calls:
        yield reply
    for call in reply.calls:
        if call.id in one.steps:
            yield Result(call_id=call.id, content=_outcome(steps[one.steps[call.id]]))
        else:
            yield Result(call_id=call.id, content={"error": one.errors[call.id]} if call.id in one.errors else _NOT_RUN)


def _as_if_called(step: Step) -> Iterator[Entry]:
    """A step of the built-in planner, without its prose, which may run into a quotation."""
    try:
        terms = flatten(TOOLS[step.tool].parse(step.arguments))
    except Invalid:
        return
    arguments = {term.path: term.value for term in terms if term.kind is not Kind.PROSE}
    call = ToolCall(id=f"s{step.pk % 10**8:08}", name=step.tool, arguments=arguments)
    yield Reply(calls=[call])
    yield Result(call_id=call.id, content=_outcome(step))


def _closing(turn: Turn) -> Reply:
    with translation.override("en"):
        lines = [turn.model_says, render(turn.remark) if turn.remark else "", ", ".join(turn.candidates)]
    return Reply(text="\n".join(filter(None, lines)) or "The result is on the screen.")


def _outcome(step: Step) -> dict[str, Any]:
    if action := step.action:
        made = {"state": action.state, "reasons": [reason["code"] for reason in action.reasons]}
        return made | ({"result": _typed(action.result)} if action.result else {})
    return {"error": step.problem} if step.result is None else dict(_typed(step.result))


def _typed(value: Any) -> Any:
    if isinstance(value, list):
        more = [{"more_rows": len(value) - _MOST_ROWS}] if len(value) > _MOST_ROWS else []
        return [*map(_typed, value[:_MOST_ROWS]), *more]
    if isinstance(value, dict):
        kept = (name for name in value if name not in _WITHHELD and not name.endswith("_url"))
        return {name: _typed(value[name]) for name in kept if value[name] not in (None, "", [])}
    return value
