"""What has passed between a requester and the approvers: files, questions, an offer, and who signed."""

from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from approvals.attaching import takes_files
from approvals.decisions.offers import open_offer
from approvals.decisions.successors import successor_of
from approvals.models import Action, Attachment, Signoff
from approvals.states import State
from merchants.models import Delegation, Member
from merchants.money import Money
from merchants.roles import Permission

_SIGNOFFS: dict[str, StrOrPromise] = {
    Signoff.Kind.CONFIRMED: _("Confirmed by"),
    Signoff.Kind.APPROVED: _("Approved by"),
    Signoff.Kind.REJECTED: _("Rejected by"),
    Signoff.Kind.RELEASED: _("Released by"),
    Signoff.Kind.CANCELLED: _("Cancelled by"),
    Signoff.Kind.SETTLED: _("Settled by hand by"),
    Signoff.Kind.RESENT: _("Sent again by"),
    Signoff.Kind.DISMISSED: _("Dismissed by"),
}


@dataclass(frozen=True, kw_only=True)
class Signature:
    label: StrOrPromise
    name: str
    delegator: str
    at: datetime
    note: str
    stands: bool


@dataclass(frozen=True, kw_only=True)
class ShownFile:
    name: str
    url: str
    is_a_picture: bool


@dataclass(frozen=True, kw_only=True)
class ShownQuestion:
    asker: str
    text: str
    at: datetime
    answer: str
    answered_at: datetime | None


@dataclass(frozen=True, kw_only=True)
class ShownOffer:
    offerer: str
    delegator: str
    amount: Money
    note: str


@dataclass(frozen=True, kw_only=True)
class Exchange:
    is_an_agents: bool
    run_by: str
    agents_words: str
    files: list[ShownFile]
    attach_url: str  # Empty when the reader can add none.
    questions: list[ShownQuestion]
    offer: ShownOffer | None
    currency: str
    earlier_url: str
    later_url: str
    link: str  # To share. It only opens the request, and only for a member who has signed in.


def exchange_of(action: Action, member: Member) -> Exchange:
    """The action comes with all that `cards_of` reads along."""
    requester, offer, later = action.requester, open_offer(action), successor_of(action)
    runner = requester.agent.run_by if requester.is_agent else None
    files = [
        ShownFile(name=one.name, url=one.upload.get_absolute_url(), is_a_picture=one.upload.can_be_shown)
        for one in action.attachments.all()
    ]
    is_theirs = member.pk == requester.pk and member.can(Permission.ASK)
    may_attach = is_theirs and takes_files(action) and len(files) < Attachment.MOST
    waits_for_others = action.state in {State.PENDING_APPROVAL, State.AWAITING_RELEASE}
    return Exchange(
        is_an_agents=requester.is_agent,
        run_by=runner.name if runner else "",
        agents_words=action.arguments.get("reason", "") if requester.is_agent else "",
        files=files,
        attach_url=reverse("attach", args=[action.shop_id, action.pk]) if may_attach else "",
        questions=[
            ShownQuestion(
                asker=one.asker.name, text=one.text, at=one.at, answer=one.answer, answered_at=one.answered_at
            )
            for one in action.questions.all()
        ],
        offer=ShownOffer(
            offerer=offer.offerer.name, delegator=_for(offer.delegation), amount=offer.amount, note=offer.note
        )
        if offer
        else None,
        currency=action.arguments.get("currency", ""),
        earlier_url=reverse("action", args=[action.shop_id, action.follows.earlier_id])
        if hasattr(action, "follows")
        else "",
        later_url=later.get_absolute_url() if later else "",
        link=settings.PUBLIC_URL + action.get_absolute_url() if waits_for_others else "",
    )


def signatures_of(action: Action) -> list[Signature]:
    return [_signature(signoff, action) for signoff in action.signoffs.all()]


def _signature(signoff: Signoff, action: Action) -> Signature:
    is_own = signoff.kind == Signoff.Kind.APPROVED and signoff.member_id == action.requester_id
    return Signature(
        label=_("Self-approved by") if is_own else _SIGNOFFS[signoff.kind],
        name=signoff.member.name,
        delegator=_for(signoff.delegation),
        at=signoff.at,
        note=signoff.note,
        stands=signoff.stands,
    )


def _for(delegation: Delegation | None) -> str:
    return delegation.delegator.name if delegation else ""
