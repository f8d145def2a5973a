"""Whose approval counts. Approval counts people, and a delegate counts as the delegator too."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from approvals.access import active_policy
from approvals.models import Action, Signoff
from merchants.delegations import delegations, held_by
from merchants.models import Delegation, Member
from merchants.roles import Permission, Role
from merchants.selectors import members_who_can


@dataclass(frozen=True)
class Bench:
    """Who can approve in the shop, who stands in for them, and whether an owner may stand in for a missing person."""

    members: list[Member]
    delegations: list[Delegation]
    allows_self_approval: bool


@dataclass(frozen=True)
class Voice:
    """A member, with the delegation under which they speak or spoke."""

    member: Member
    delegation: Delegation | None = None

    @property
    def people(self) -> set[int]:
        return {self.member.pk} | ({self.delegation.delegator_id} if self.delegation else set())

    def reaches(self, role: str) -> bool:
        own = self.member.role if self.member.can(Permission.APPROVE) else None
        lent = self.delegation.role if self.delegation and self.delegation.is_honoured else None
        return not {own, lent}.isdisjoint({role, Role.OWNER})


def read_bench(*, since: datetime) -> Bench:
    """For actions that were asked at that time or later."""
    lately = list(delegations().filter(ends_at__gt=since))
    return Bench(members_who_can(Permission.APPROVE), lately, active_policy().self_approval)


def may_decide(member: Member) -> bool:
    """On other people's requests, in their own right or as a delegate."""
    return member.can(Permission.APPROVE) or held_by(member) is not None


def voice_of(member: Member, action: Action) -> Voice:
    now = timezone.now()
    theirs = (one for one in _delegations(action) if one.delegate_id == member.pk and one.is_in_force(now))
    return Voice(member, next(theirs, None))


def askers_of(action: Action) -> set[int]:
    """Who counts as having asked: with the requester, whoever runs the agent, and whoever either stood in for."""
    askers = {action.requester_id} | ({action.stands_for_id} if action.stands_for_id else set())
    theirs = (one for one in _delegations(action) if one.delegate_id in askers and one.ran_at(action.created_at))
    return askers | {one.delegator_id for one in theirs}


def voice_counts(voice: Voice, *, action: Action, role: str) -> bool:
    member = voice.member
    if member.pk == action.requester_id:
        return member.role == Role.OWNER and member.can(Permission.APPROVE) and _needs_its_requester(action)
    return voice.reaches(role) and voice.people.isdisjoint(askers_of(action))


def counts_as_approver(member: Member, *, action: Action, role: str) -> bool:
    """Someone who has approved is judged under the delegation that they then held, though it may have run out."""
    given = (voice for voice in approvals_given(action) if voice.member.pk == member.pk)
    return voice_counts(next(given, None) or voice_of(member, action), action=action, role=role)


def possible_approvers(action: Action) -> list[Member]:
    """Besides the requester. A delegator and their delegate are both here, though only one of them can count."""
    return [voice.member for voice in _possible_voices(action)]


def approvals_given(action: Action) -> list[Voice]:
    """On these terms, and not withdrawn. Whether each still counts is another question."""
    # A page has read the signoffs along with the bench.
    signoffs = action.signoffs.all() if action.bench else action.signoffs.select_related("member__user").order_by("pk")
    approvals = [
        one
        for one in signoffs
        if one.kind == Signoff.Kind.APPROVED and one.stands and one.terms_hash == action.terms_hash
    ]
    known = {one.pk: one for one in _delegations(action)} if any(one.delegation_id for one in approvals) else {}
    return [Voice(one.member, known[one.delegation_id] if one.delegation_id else None) for one in approvals]


def standing_approvers(action: Action) -> list[Member]:
    """Those whose approval of these terms still counts, no two of them for the same person."""
    counting = (one for one in approvals_given(action) if voice_counts(one, action=action, role=action.approver_role))
    return [voice.member for voice in _distinct(counting)]


def approvers_lacking(action: Action) -> int:
    """How many more people the shop would need, if everyone who could approve did."""
    lacking = max(action.approvals_needed - len(_distinct(_possible_voices(action))), 0)
    return 0 if lacking == 1 and voice_counts(Voice(action.requester), action=action, role=Role.OWNER) else lacking


def _possible_voices(action: Action) -> list[Voice]:
    now = timezone.now()
    stand_ins = {one.delegate_id: Voice(one.delegate, one) for one in _delegations(action) if one.is_in_force(now)}
    voices = {member.pk: Voice(member) for member in _approvers(action)} | stand_ins
    askers = askers_of(action)
    return [one for one in voices.values() if one.reaches(action.approver_role) and one.people.isdisjoint(askers)]


def _distinct(voices: Iterable[Voice]) -> list[Voice]:
    kept: list[Voice] = []
    for voice in voices:
        if all(voice.people.isdisjoint(other.people) for other in kept):
            kept.append(voice)
    return kept


def _needs_its_requester(action: Action) -> bool:
    """Delegations are left out: an owner must not become the only one who can approve by making one."""
    allowed = action.bench.allows_self_approval if action.bench else active_policy().self_approval
    others = (one for one in _approvers(action) if one.pk not in {action.requester_id, action.stands_for_id})
    return allowed and sum(Voice(one).reaches(action.approver_role) for one in others) + 1 == action.approvals_needed


def _approvers(action: Action) -> list[Member]:
    return action.bench.members if action.bench else members_who_can(Permission.APPROVE)


def _delegations(action: Action) -> list[Delegation]:
    return action.bench.delegations if action.bench else list(delegations().filter(ends_at__gt=action.created_at))
