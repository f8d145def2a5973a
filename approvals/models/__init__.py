from approvals.models.actions import (
    Action,
    Channel,
    Dispatch,
    Movement,
    Provenance,
    Reason,
    Ruling,
    Signoff,
    new_digest_key,
)
from approvals.models.purchases import CartScore, Task, Wallet
from approvals.models.queue import Attachment, Offer, Question, Succession
from approvals.models.recovery import Holdover, Restore
from approvals.models.uploads import Upload

__all__ = [
    "Action",
    "Attachment",
    "CartScore",
    "Channel",
    "Dispatch",
    "Holdover",
    "Movement",
    "Offer",
    "Provenance",
    "Question",
    "Reason",
    "Restore",
    "Ruling",
    "Signoff",
    "Succession",
    "Task",
    "Upload",
    "Wallet",
    "new_digest_key",
]
