"""Rules from a sentence. The grammar or a model fills the same clauses, and code alone turns them into a draft."""

from policy.sentences.clauses import MAX_CHARACTERS, Dialect, Reading, Span, Unread, Why
from policy.sentences.drafting import Change, Draft, Understood, draft
from policy.sentences.grammar import from_grammar
from policy.sentences.model import UnusableReply, from_model_reply, instructions, schema

__all__ = [
    "MAX_CHARACTERS",
    "Change",
    "Dialect",
    "Draft",
    "Reading",
    "Span",
    "Understood",
    "Unread",
    "UnusableReply",
    "Why",
    "draft",
    "from_grammar",
    "from_model_reply",
    "instructions",
    "schema",
]
