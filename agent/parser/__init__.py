"""The built-in parser: an operator's words in, commands out. It needs no database, clock or model.

A message passes through `quotes`, `scanner`, `tagger`, `amounts`, `senses`, `clauses` and `drafts`, in that order.
For the tools that are declared by frames, `frames` takes the place of `clauses`.
"""

from agent.parser.amounts import read_amount
from agent.parser.dialogue import read, read_ordinal
from agent.parser.reading import Command, Doubt, Item, Question, Reading, Refusal, Terms
from agent.parser.terms import terms_in
from agent.parser.tokens import Amount

__all__ = [
    "Amount",
    "Command",
    "Doubt",
    "Item",
    "Question",
    "Reading",
    "Refusal",
    "Terms",
    "read",
    "read_amount",
    "read_ordinal",
    "terms_in",
]
