"""A request that fits the model's context. A server that runs out of it may drop the start without a word."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db.models import Prefetch, QuerySet
from django.utils import timezone
from django.utils.translation import get_language_info
from pydantic import BaseModel

from agent import phrases
from agent.dialogue import Dialogue
from agent.llm.messages import Entry, Said, ToolSpec
from agent.model.asking import Unavailable
from agent.model.boundary import entries_of
from agent.model.toolbox import tools_of
from agent.models import Step, Turn
from agent.offline.records import first_currency
from agent.parser import terms_in

_INSTRUCTIONS = """\
You plan the PayPal work of a shop's staff. Today is {today}. The shop's currency is {currency}.
Call the tools that do what the user asks, one change at a time, and nothing else.
Copy amounts, ids and addresses exactly from the user's words or from a tool's result. Never invent or convert one.
If something is missing or unclear, ask one short question in {language}. Do not report results: the user sees them."""
_MOST_EARLIER_TURNS = 10
_FEWEST_TOOLS = 2
_BYTES_PER_TOKEN = 3


@dataclass(frozen=True, kw_only=True)
class Prompt:
    entries: list[Entry]
    offered: list[ToolSpec]
    known: list[ToolSpec]


def prompt_for(dialogue: Dialogue) -> Prompt:
    latest = dialogue.turns[-1]
    wanted = latest.conversation.turns.filter(number__lte=latest.number, is_kept_from_model=False)
    turn, *earlier = _with_their_steps(wanted).order_by("-number")[: _MOST_EARLIER_TURNS + 1]
    known = tools_of(latest.conversation.member, likeliest=_likeliest_tools(dialogue, [turn, *earlier]))
    opening, entries = _instructions(turn), entries_of(turn)
    room = settings.LLM.context_tokens - settings.LLM.output_tokens - _size([opening, *entries])

    past = [entries_of(one) for one in earlier]
    # Earlier turns get a third of the room before the tools do, and then what the tools leave.
    room_for_tools = room - min(sum(map(_size, past)), room // 3)
    offered = known[: _how_many_fit([[tool] for tool in known], room_for_tools)]
    if len(offered) < min(_FEWEST_TOOLS, len(known)):
        raise Unavailable(phrases.TOO_LONG_FOR_MODEL())
    for one in past[: _how_many_fit(past, room - _size(offered))]:
        entries = [*one, *entries]
    return Prompt(entries=[opening, *entries], offered=offered, known=known)


def _with_their_steps(turns: QuerySet[Turn]) -> QuerySet[Turn]:
    return turns.prefetch_related("rounds", Prefetch("steps", Step.objects.select_related("action")))


def _likeliest_tools(dialogue: Dialogue, latest_first: Sequence[Turn]) -> list[str]:
    names = [command.tool for command in dialogue.reading.commands]
    for turn in latest_first[:3]:
        names += [*terms_in(turn.message).tools, *(step.tool for step in turn.steps.all())]
    return names


def _instructions(turn: Turn) -> Said:
    text = _INSTRUCTIONS.format(
        today=f"{timezone.localdate():%A %Y-%m-%d}",
        currency=first_currency(),
        language=get_language_info(turn.language)["name"],
    )
    return Said(role="system", text=text)


def _how_many_fit(parts: Sequence[Sequence[BaseModel]], room: int) -> int:
    for count, part in enumerate(parts):
        if (room := room - _size(part)) < 0:
            return count
    return len(parts)


def _size(parts: Iterable[BaseModel]) -> int:
    """In tokens, roughly. What is only echoed back is opaque, and its length says nothing."""
    unsized: dict[str, Any] = {"echo": True, "calls": {"__all__": {"echo"}}}
    return sum(len(part.model_dump_json(exclude=unsized).encode()) for part in parts) // _BYTES_PER_TOKEN
