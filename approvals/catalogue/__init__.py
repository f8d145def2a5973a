"""Every tool, declared once, in a file for each of PayPal's areas."""

from typing import Any

from approvals import phrases
from approvals.catalogue import (
    disputes,
    invoices,
    orders,
    payees,
    payments,
    payouts,
    purchases,
    questions,
    reporting,
    subscriptions,
    tracking,
)
from approvals.catalogue.base import AMOUNT, ReadTool, Tool, WriteTool
from approvals.models import Action
from merchants.errors import Invalid
from merchants.wording import Message
from policy.vocabulary import ToolProfile, Vocabulary

_AREAS = (
    payments,
    orders,
    reporting,
    payouts,
    payees,
    disputes,
    invoices,
    subscriptions,
    tracking,
    questions,
    purchases,
)
_DECLARED: list[Tool[Any]] = [tool for area in _AREAS for tool in area.TOOLS]

TOOLS = {tool.name: tool for tool in _DECLARED}
READ_TOOLS = {tool.name: tool for tool in _DECLARED if isinstance(tool, ReadTool)}
WRITE_TOOLS = {tool.name: tool for tool in _DECLARED if isinstance(tool, WriteTool)}
FACTS = {given.fact.name: given for tool in WRITE_TOOLS.values() for given in (AMOUNT, *tool.facts)}


def _profile(tool: WriteTool[Any]) -> ToolProfile:
    facts = {given.fact for given in (*tool.facts, *([AMOUNT] if tool.has_amount else []))}
    return ToolProfile(tool.name, frozenset(facts), tool.effects, several_items=tool.several_items)


VOCABULARY = Vocabulary(writes=tuple(map(_profile, WRITE_TOOLS.values())), reads=frozenset(READ_TOOLS))


def declared(action: Action) -> tuple[WriteTool[Any], Any]:
    """An action's tool, and its arguments as that tool reads them."""
    tool = WRITE_TOOLS[action.tool]
    return tool, tool.parse(action.arguments)


def is_readable(action: Action) -> bool:
    """False only for a row that was edited, which must still be shown, stopped and logged."""
    try:
        declared(action)
    except (KeyError, Invalid):
        return False
    return True


def sentence_of(action: Action) -> Message:
    if not is_readable(action):
        return phrases.UNREADABLE()
    tool, arguments = declared(action)
    return tool.sentence(arguments)


def moves_money_out(action: Action) -> bool:
    tool, arguments = declared(action)
    return tool.spends(arguments)
