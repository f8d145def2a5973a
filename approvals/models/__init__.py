from approvals.models import purchases, queue, recovery
from approvals.models.actions import Action, Channel, Dispatch, Movement, Provenance, Reason, Ruling, Signoff
from approvals.models.uploads import Upload

__all__ = [
    "Action",
    "Channel",
    "Dispatch",
    "Movement",
    "Provenance",
    "Reason",
    "Ruling",
    "Signoff",
    "Upload",
    "purchases",
    "queue",
    "recovery",
]
