"""What must hold before each send, whatever the row's state says."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.conf import settings
from django.utils import timezone

from approvals import phrases
from approvals.access import active_policy
from approvals.catalogue import WRITE_TOOLS, declared, moves_money_out
from approvals.decisions.judging import compiled
from approvals.models import Action, Channel, Dispatch
from approvals.people import counts_as_approver
from approvals.states import State
from approvals.terms import has_ended, verified_grant
from audit.format import canonical, keyed_digest
from merchants.models import Member
from merchants.wording import Message
from paypal_gateway.request import Request
from policy.services import active_version


@dataclass(frozen=True)
class Stop:
    code: str
    message: Message
    back_to: State = State.DENIED  # Where the action goes if nothing was sent yet.

    @property
    def notice(self) -> dict[str, Any]:
        return {"code": self.code, "message": self.message}


NO_GRANT = Stop("no_grant", phrases.NO_GRANT())


def stop_first_send(action: Action) -> Stop | None:
    grant = verified_grant(action)
    if grant is None or has_ended(action):
        return NO_GRANT
    if stop := _stop_for_people(action, grant) or _stop_for_shop(action):
        return stop
    if datetime.fromisoformat(grant["expires_at"]) <= timezone.now():
        return Stop("grant_lapsed", phrases.GRANT_LAPSED(), State.AWAITING_RELEASE)
    return None


def stop_replay(action: Action, dispatch: Dispatch) -> Stop | None:
    grant = verified_grant(action)
    if grant is None or dispatch.seal != seal(action, dispatch.request):
        return Stop("request_changed", phrases.REQUEST_CHANGED())
    if stop := _stop_for_shop(action):
        return stop
    if dispatch.resend_asked:
        return None
    cause = action.notice["message"] if action.notice else phrases.WORKER_STOPPED()
    if dispatch.was_refused:
        return Stop("replay_refused", phrases.REPLAY_REFUSED(cause=cause))
    if holds_for_a_person(action):
        return Stop("held", phrases.NOT_RESENT(cause=cause))
    return stop_for_time(dispatch) or _stop_for_people(action, grant)


def stop_for_time(dispatch: Dispatch) -> Stop | None:
    """A repeat is safe only while PayPal surely remembers the request's key, if it has one."""
    request = Request(**dispatch.request)
    if not request.has_key:
        return Stop("no_key", phrases.NO_KEY())
    is_late = timezone.now() >= dispatch.first_sent_at + request.replay_window
    return Stop("too_late", phrases.TOO_LATE_TO_REPLAY()) if is_late else None


def news_about(action: Action) -> frozenset[str]:
    """What the mirror now shows that the decision did not know, such as a dispute or a refund made elsewhere."""
    tool, arguments = declared(action)
    return tool.assess(action, arguments).observations - set(action.observations)


def holds_for_a_person(action: Action) -> bool:
    return any(compiled(version).hold_when_uncertain for version in (*action.versions, active_version()))


def seal(action: Action, request: dict[str, Any], *, seal_key: bytes | None = None) -> str:
    """Binds a frozen request to its terms under the executor's own key, so that an edit between sends shows."""
    key = keyed_digest("frozen requests", key=(seal_key or settings.KEYS["seal"]).hex())
    return keyed_digest(canonical([action.terms_hash, request]).decode(), key=key)


def _stop_for_people(action: Action, grant: dict[str, Any]) -> Stop | None:
    if not action.requester.can(WRITE_TOOLS[action.tool].permission):
        return Stop("requester", phrases.REQUESTER_GONE())
    approvers = Member.objects.filter(pk__in=grant["approvers"]).select_related("user")
    standing = [
        member for member in approvers if counts_as_approver(member, action=action, role=grant["approver_role"])
    ]
    if len(standing) < len(grant["approvers"]):
        return Stop("approver_gone", phrases.APPROVER_GONE(), State.PENDING_APPROVAL)
    return None


def _stop_for_shop(action: Action) -> Stop | None:
    if not action.connection.is_active:
        return Stop("connection", phrases.CONNECTION_CHANGED())
    if action.tool in active_policy().tools_off:
        return Stop("tool_off", phrases.TOOL_OFF())
    if action.requester.is_paused and action.channel != Channel.SYSTEM:
        return Stop("agent_paused", phrases.AGENT_PAUSED(), State.AWAITING_RELEASE)
    if action.shop.is_frozen and moves_money_out(action):
        return Stop("frozen", phrases.SEND_MET_A_FREEZE(), State.AWAITING_RELEASE)
    return None
