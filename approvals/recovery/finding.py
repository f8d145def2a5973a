"""The job that looks at PayPal for an action from a backup, and adopts the record if it was sent in the gap."""

from contextlib import suppress
from datetime import datetime, timedelta
from uuid import uuid4

from approvals import jobs, states
from approvals.catalogue import declared, is_readable
from approvals.catalogue.base import LocalTool
from approvals.execution.settling import EXECUTOR, adopt
from approvals.models import Action, Movement
from approvals.recovery.gaps import open_restore
from approvals.selectors import fresh
from approvals.states import State
from approvals.transitions import log, move
from audit import chain
from merchants.jobs.scheduling import schedule
from merchants.models import Shop
from paypal_gateway.client import PayPal
from paypal_gateway.errors import Rejected
from paypal_gateway.sync.scheduling import poll_interval


def recover(shop: Shop, subject: str) -> timedelta | None:
    """It only reads, and comes round until the review, since PayPal's lists lag."""
    action = fresh(subject)
    if action.state not in states.EXPIRING or not is_readable(action) or isinstance(declared(action)[0], LocalTool):
        return None
    tool, arguments = declared(action)
    with suppress(Rejected):
        paypal = PayPal(action.connection)
        tool.refresh(paypal, arguments)
        tool.read_back(paypal, action, arguments)
    with chain.locked(shop.pk):
        return None if _is_adopted(fresh(subject)) or not open_restore() else poll_interval(action.connection)


def _is_adopted(action: Action) -> bool:
    tool, arguments = declared(action)
    outcome = tool.outcome(action, arguments) if action.state in states.EXPIRING else None
    if outcome is None:
        return False
    log(action, "recovered", actor=EXECUTOR, data={"tool": action.tool, "paypal_id": outcome.paypal_id})
    # The moves that were lost. It gets no grant, so nothing could send it.
    move(action, State.QUEUED, actor=EXECUTOR)
    move(action, State.EXECUTING, actor=EXECUTOR, claim=uuid4())
    adopt(action, outcome)
    if made_at := outcome.result.get("created_at"):
        Movement.objects.filter(action=action).exclude(sent_at=None).update(sent_at=datetime.fromisoformat(made_at))
    schedule(jobs.ADVANCE, shop_id=action.shop_id, subject=str(action.pk))
    return True
