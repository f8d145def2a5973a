"""Outside agents, and the teams that share a budget."""

import secrets

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from audit import chain
from audit.chain import Actor, Personal
from merchants.errors import Conflict, invalid_field
from merchants.models import Agent, Member, Shop, Team, Token, User
from merchants.money import Money
from merchants.roles import Permission, Role
from merchants.text import fold
from merchants.tokens import create_token, revoke_tokens

# Reserved by RFC 2606, so that no mail can reach an agent's user and no person can have its address.
AGENTS_DOMAIN = "agents.invalid"
LONGEST_NAME = 100


def agents() -> QuerySet[Agent]:
    """Revoked ones too."""
    return Agent.objects.select_related("member__user", "member__shop", "run_by__user", "team").order_by("pk")


def agent_named(name: str) -> Agent | None:
    standing = agents().filter(member__is_active=True)
    return next((agent for agent in standing if fold(agent.member.name) == fold(name.strip())), None)


def create_agent(*, shop: Shop, name: str, actor: Actor) -> Agent:
    name = _checked(name)
    with chain.locked(shop.pk):
        if agent_named(name):
            raise invalid_field("name", _("Another agent has this name."))
        user = User(email=f"{secrets.token_hex(6)}@{AGENTS_DOMAIN}", name=name)
        user.set_unusable_password()
        user.save()
        agent = Agent.objects.create(shop=shop, member=Member.objects.create(shop=shop, user=user, role=Role.AGENT))
        _record(agent, "created", actor)
    return agent


def configure_agent(
    *, agent: Agent, run_by: Member | None, team: Team | None, sees_third_party: bool, actor: Actor
) -> None:
    if run_by and (run_by.is_agent or not run_by.can(Permission.ASK)):
        raise invalid_field("run_by", _("Choose a clerk, a manager or an owner of this shop."))
    with chain.locked(agent.shop_id):
        _require_standing(agent)
        agent.run_by, agent.team, agent.sees_third_party = run_by, team, sees_third_party
        agent.save(update_fields=["run_by", "team", "sees_third_party"])
        links = {"run_by": run_by and str(run_by.pk), "team": team and str(team.pk)}
        _record(agent, "changed", actor, sees_third_party=sees_third_party, **links)


def pause_agent(*, agent: Agent, is_paused: bool, actor: Actor) -> None:
    with chain.locked(agent.shop_id):
        _require_standing(agent)
        agent.is_paused = is_paused
        if Agent.objects.filter(pk=agent.pk).exclude(is_paused=is_paused).update(is_paused=is_paused):
            _record(agent, "paused" if is_paused else "resumed", actor)


def rotate_token(*, agent: Agent, actor: Actor) -> str:
    """Its earlier tokens end at once."""
    with chain.locked(agent.shop_id):
        _require_standing(agent)
        revoke_tokens(Token.objects.filter(member=agent.pk), shop_id=agent.shop_id, actor=actor)
        return create_token(member=agent.member, actor=actor)


def revoke_agent(*, agent: Agent, actor: Actor) -> None:
    """For good. Whatever it asked for and is not sent yet will not run."""
    with chain.locked(agent.shop_id):
        _require_standing(agent)
        revoke_tokens(Token.objects.filter(member=agent.pk), shop_id=agent.shop_id, actor=actor)
        agent.member.is_active = False
        agent.member.save(update_fields=["is_active"])
        _record(agent, "revoked", actor)


def save_team(*, shop: Shop, team: Team | None, name: str, budget: Money, period: Team.Period, actor: Actor) -> Team:
    """With no `team`, a new one."""
    name = _checked(name)
    with chain.locked(shop.pk):
        team = team or Team(shop=shop)
        if any(fold(other.name) == fold(name) for other in Team.objects.exclude(pk=team.pk)):
            raise invalid_field("name", _("Another team has this name."))
        team.name, team.budget_minor, team.currency, team.period = name, budget.minor, budget.currency, period
        team.save()
        data = {"amount": budget.amount, "currency": budget.currency, "period": period.value}
        chain.record(shop.pk, "team.saved", actor=actor, data=data | {"team": str(team.pk), "name": Personal(name)})
    return team


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not fold(name) or len(name) > LONGEST_NAME or not name.isprintable():
        raise invalid_field("name", _("Give a name of up to 100 characters."))
    return name


def _require_standing(agent: Agent) -> None:
    if not Member.objects.filter(pk=agent.pk, is_active=True).exists():
        raise Conflict("revoked", _("This agent has been revoked. Make a new one."))


def _record(agent: Agent, event: str, actor: Actor, **data: object) -> None:
    about = {"member": str(agent.pk), "name": Personal(agent.member.name)}
    chain.record(agent.shop_id, f"agent.{event}", actor=actor, data=about | data)
