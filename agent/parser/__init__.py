"""The built-in parser: an operator's words in, commands out. It needs no database, clock or model.

A message passes through `quotes`, `scanner`, `tagger`, `amounts`, `clauses` and `drafts`, in that order.
"""

from agent.parser.amounts import read_amount
from agent.parser.dialogue import read, read_ordinal
from agent.parser.reading import Command, Doubt, Question, Reading, Refusal

__all__ = ["Command", "Doubt", "Question", "Reading", "Refusal", "read", "read_amount", "read_ordinal"]
