"""The versions of a shop's policy, and of its agents' mandates. With no `agent`, a function is about the policy."""

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audit import chain
from audit.chain import Actor, Personal
from audit.format import sha256
from merchants.agents import agents
from merchants.errors import Conflict, Invalid, NotFound
from merchants.models import Agent, Member, Shop
from merchants.notifications import notify
from merchants.roles import Permission
from merchants.selectors import owners
from merchants.services import logging_refusals
from merchants.wording import Message, phrase
from merchants.zones import known_zones
from policy.analysis import Change, compare, is_looser
from policy.compiler import compile_policy
from policy.document import InvalidPolicy
from policy.editing import Editor
from policy.language import NO_RULES, Policy
from policy.mandates import empty_source
from policy.mandates.applying import as_applied, everything_waits
from policy.models import PolicyVersion
from policy.presetting import standard_source
from policy.vocabulary import Vocabulary

_LOOSENED = phrase(
    "news.policy_loosened",
    gettext_lazy("Another owner activated version {version} of the policy, which is or may be looser."),
)
_MANDATE_LOOSENED = phrase(
    "news.mandate_loosened",
    gettext_lazy("Another owner activated version {version} of an agent's mandate, which is or may be looser."),
)
_ZONE_CHANGED = phrase(
    "news.time_zone_changed",
    gettext_lazy("Another owner changed the time zone to {time_zone}. Hours in rules and daily limits now follow it."),
)


def active_version() -> PolicyVersion:
    return PolicyVersion.objects.filter(agent=None).latest("number")


def active_mandate(member: Member) -> PolicyVersion | None:
    """None for a person, and for an agent that was never given one."""
    return PolicyVersion.objects.filter(agent=member.pk).order_by("-number").first() if member.is_agent else None


def agent_with(agent_id: int) -> Agent:
    """Revoked or not. Another shop's does not exist."""
    if agent := agents().filter(pk=agent_id).first():
        return agent
    raise NotFound("not_found", _("There is no such agent."))


def in_force(agent: Agent | None) -> PolicyVersion:
    """The shop's policy, or the agent's mandate."""
    return (active_mandate(agent.member) or no_mandate(agent)) if agent else active_version()


def no_mandate(agent: Agent) -> PolicyVersion:
    """Version 0, which is never stored. Its text is what a first draft starts from."""
    try:
        currency = Editor(active_version().source).currencies()[0].upper()
    except InvalidPolicy:
        currency = "USD"
    return PolicyVersion(shop_id=agent.shop_id, agent=agent, number=0, source=empty_source(currency))


def versions(agent: Agent | None = None) -> QuerySet[PolicyVersion]:
    """Newest first, each with its author."""
    return PolicyVersion.objects.filter(agent=agent).select_related("author__user").order_by("-number")


def numbered(number: int, agent: Agent | None) -> PolicyVersion:
    if version := versions(agent).filter(number=number).first():
        return version
    if agent:
        raise NotFound("not_found", _("There is no such version of the mandate."))
    raise NotFound("not_found", _("There is no such version of the policy."))


def changes_from(version: PolicyVersion, draft: Policy, *, vocabulary: Vocabulary) -> list[Change]:
    try:
        old = compile_policy(version.source, vocabulary)
    except InvalidPolicy:
        old = NO_RULES
    if version.agent_id:
        old, draft = as_applied(old) if version.number else everything_waits(draft.currencies), as_applied(draft)
    return compare(old, draft, vocabulary, zone=version.shop.zone)


def require_editable(agent: Agent | None) -> None:
    if agent and not Member.objects.filter(pk=agent.pk, is_active=True).exists():
        raise Conflict("revoked", _("This agent has been revoked. Make a new one."))


def start_with_standard_policy(*, shop: Shop, actor: Actor) -> PolicyVersion:
    return _add_version(shop_id=shop.pk, source=standard_source(), actor=actor)


def activate(
    *, member: Member, source: str, vocabulary: Vocabulary, edited_from: int | None = None, agent: Agent | None = None
) -> PolicyVersion:
    """`edited_from` is the version that the author saw, so that a newer one is not undone unseen."""
    return _activate(member, agent, source, vocabulary, edited_from, restores=None)


def roll_back(
    *, member: Member, number: int, vocabulary: Vocabulary, edited_from: int | None = None, agent: Agent | None = None
) -> PolicyVersion:
    """Activates an earlier version's text as a new version."""
    return _activate(member, agent, numbered(number, agent).source, vocabulary, edited_from, restores=number)


def set_mandate(*, agent: Agent, source: str, vocabulary: Vocabulary, actor: Actor) -> PolicyVersion:
    """Raises InvalidPolicy."""
    compile_policy(source, vocabulary)
    return _add_version(shop_id=agent.shop_id, source=source, actor=actor, agent=agent)


def change_time_zone(*, member: Member, time_zone: str) -> None:
    """Rules and limits read the zone, so it changes as the policy does. Earlier decisions keep the one they had."""
    with logging_refusals(member, operation="set_time_zone"):
        member.require(Permission.SET_POLICY)
        if time_zone not in known_zones():
            problem = _("That is not a time zone. Use a name such as Asia/Riyadh.")
            raise Invalid("unknown_time_zone", problem, fields={"time_zone": problem})
    with chain.locked(member.shop_id):
        before = Shop.objects.get(pk=member.shop_id).time_zone
        if before != time_zone:
            Shop.objects.filter(pk=member.shop_id).update(time_zone=time_zone)
            data = {"from": before, "time_zone": time_zone}
            chain.record(member.shop_id, "shop.time_zone_changed", actor=member.actor, data=data)
            _tell_other_owners(member, _ZONE_CHANGED(time_zone=time_zone))
    member.shop.time_zone = time_zone


def _activate(
    member: Member,
    agent: Agent | None,
    source: str,
    vocabulary: Vocabulary,
    edited_from: int | None,
    *,
    restores: int | None,
) -> PolicyVersion:
    with logging_refusals(member, operation="set_policy"):
        member.require(Permission.SET_POLICY)
        try:
            draft = compile_policy(source, vocabulary)
        except InvalidPolicy as error:
            lines = [_("Line {line}: {message}").format(line=p.line, message=p.message) for p in error.problems]
            errors = [{"line": problem.line, "message": problem.message} for problem in error.problems]
            raise Invalid("invalid_policy", "\n".join(lines), errors=errors) from None
    # Comparing can take a second, which is too long to hold the shop's lock.
    compared = in_force(agent)
    is_known_safe = len(owners()) > 1 and not is_looser(changes_from(compared, draft, vocabulary=vocabulary))
    with chain.locked(member.shop_id):
        require_editable(agent)
        active = in_force(agent).number
        if edited_from not in {None, active}:
            message = _(
                "Version {number} was activated while you were editing. "
                "Look at it first: if you activate your text again, it replaces that version."
            )
            raise Conflict("policy_changed", message.format(number=active), version=active)
        version = _add_version(
            shop_id=member.shop_id, source=source, actor=member.actor, author=member, restores=restores, agent=agent
        )
        if not is_known_safe or active != compared.number:
            _tell_other_owners(member, (_MANDATE_LOOSENED if agent else _LOOSENED)(version=version.number), agent)
    return version


def _add_version(
    *,
    shop_id: str,
    source: str,
    actor: Actor,
    author: Member | None = None,
    restores: int | None = None,
    agent: Agent | None = None,
) -> PolicyVersion:
    with chain.locked(shop_id):
        version = PolicyVersion.objects.create(
            shop_id=shop_id,
            agent=agent,
            number=PolicyVersion.objects.filter(agent=agent).count() + 1,
            source=source,
            author=author,
            restores=restores,
        )
        data = {"version": version.number, "sha256": sha256(source.encode())}
        data |= {"restores": restores} if restores else {}
        data |= {"member": str(agent.pk), "name": Personal(agent.member.name)} if agent else {}
        chain.record(shop_id, "mandate.activated" if agent else "policy.activated", actor=actor, data=data)
    return version


def _tell_other_owners(member: Member, message: Message, agent: Agent | None = None) -> None:
    others = [owner for owner in owners() if owner.pk != member.pk]
    path = reverse("mandate", args=[member.shop_id, agent.pk]) if agent else reverse("policy", args=[member.shop_id])
    notify(members=others, message=message, path=path)
