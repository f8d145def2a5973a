"""Outside agents: making them, watching them, and stopping them."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from agent.mcp.client_settings import SUGGESTED_PORT, client_settings
from approvals.access import active_policy, policy_of
from approvals.catalogue import VOCABULARY, sentence_of
from approvals.departures import withdraw_what_no_longer_stands
from approvals.forms.agents import NO_MANDATE, AgentForm, NewAgentForm
from approvals.presenters.budgets import meter_of
from approvals.presenters.standing import tone_of
from approvals.replay.allowances import budgets_of
from approvals.selectors import visible_to
from approvals.states import State
from audit import chain
from merchants import agents
from merchants.errors import Invalid, NotFound
from merchants.models import Agent, Team
from merchants.pages import ShopRequest, posted, read_or_post, shop_page
from merchants.paging import page_of
from merchants.roles import Permission
from policy import plain
from policy.mandates import Mandate
from policy.services import active_mandate, set_mandate

_ACTIONS_A_PAGE = 20


@require_safe
@shop_page()
def listing(request: ShopRequest) -> HttpResponse:
    context = {
        "agents": agents.agents().order_by("-member__is_active", "pk"),
        "teams": Team.objects.order_by("name"),
        "may_manage": request.member.can(Permission.MANAGE),
    }
    return render(request, "agents/list.html", context)


@read_or_post
@shop_page(Permission.MANAGE, is_sensitive=True)
def new(request: ShopRequest) -> HttpResponse:
    form = NewAgentForm(posted(request), initial={"mandate": NO_MANDATE})
    currency, actor = next(iter(active_policy().currencies), "USD"), request.member.actor
    if form.is_valid():
        try:
            with chain.locked(request.shop.pk):
                agent = agents.create_agent(shop=request.shop, name=form.cleaned_data["name"], actor=actor)
                if any(form.settings.values()):
                    agents.configure_agent(agent=agent, actor=actor, **form.settings)
                if (chosen := form.cleaned_data["mandate"]) != NO_MANDATE:
                    set_mandate(
                        agent=agent, source=Mandate(chosen).source(currency), vocabulary=VOCABULARY, actor=actor
                    )
                secret = agents.rotate_token(agent=agent, actor=actor)
        except Invalid as refusal:
            form.add_refusal(refusal)
        else:
            return _token_page(request, agent, secret)
    mandates = [
        (NO_MANDATE, _("No mandate"), _("Everything that it asks for waits for approval.")),
        *((one.value, one.label, one.summary(currency)) for one in Mandate),
    ]
    context = {"form": form, "mandates": mandates}
    return render(request, "agents/new.html", context, status=400 if form.is_bound else 200)


@require_safe
@shop_page()
def detail(request: ShopRequest, agent_id: int) -> HttpResponse:
    agent = _agent(agent_id)
    mandate = active_mandate(agent.member)
    newest_first = visible_to(agent.member).order_by("-created_at")
    page = page_of(newest_first, size=_ACTIONS_A_PAGE, number=request.GET.get("page"))
    context = {
        "agent": agent,
        "mandate": mandate,
        "rules": plain.describe(policy_of(mandate), VOCABULARY).rules if mandate else (),
        "meters": list(map(meter_of, budgets_of(agent))),
        "page": page,
        "activity": [(action, sentence_of(action), tone_of(State(action.state))) for action in page],
        "may_pause": request.member.can(Permission.APPROVE),
        "may_manage": request.member.can(Permission.MANAGE),
    }
    return render(request, "agents/agent.html", context | _for_a_client("TOKEN"))


@require_POST
@shop_page(Permission.APPROVE)
def pause(request: ShopRequest, agent_id: int) -> HttpResponse:
    """Like a freeze: any manager, at once. Resuming is an owner's."""
    agent = _agent(agent_id)
    agents.pause_agent(agent=agent, is_paused=True, actor=request.member.actor)
    return redirect(agent)


@read_or_post
@shop_page(Permission.MANAGE, is_sensitive=True)
def change(request: ShopRequest, agent_id: int) -> HttpResponse:
    agent, actor = _agent(agent_id), request.member.actor
    now = {"run_by": agent.run_by_id, "team": agent.team_id, "sees_third_party": agent.sees_third_party}
    form = AgentForm(request.POST if request.POST.get("do") == "save" else None, initial=now)
    if request.method != "POST" or form.errors:
        return render(request, "agents/change.html", {"agent": agent, "form": form}, status=400 if form.errors else 200)
    match request.POST.get("do"):
        case "save":
            agents.configure_agent(agent=agent, actor=actor, **form.settings)
            messages.success(request, _("Saved."))
        case "resume":
            agents.pause_agent(agent=agent, is_paused=False, actor=actor)
        case "rotate":
            return _token_page(request, agent, agents.rotate_token(agent=agent, actor=actor))
        case "revoke":
            with chain.locked(request.shop.pk):
                agents.revoke_agent(agent=agent, actor=actor)
                withdraw_what_no_longer_stands(shop_id=request.shop.pk, actor=actor)
        case _:
            raise BadRequest
    return redirect(agent)


def _agent(agent_id: int) -> Agent:
    agent = agents.agents().filter(pk=agent_id).first()
    if agent is None:
        raise NotFound("not_found", _("There is no such agent."))
    return agent


def _token_page(request: ShopRequest, agent: Agent, secret: str) -> HttpResponse:
    """The answer to the POST itself, so that the token is stored nowhere, not even in the session."""
    return render(request, "agents/token.html", {"agent": agent, "secret": secret} | _for_a_client(secret))


def _for_a_client(secret: str) -> dict[str, Any]:
    command = f"TILLGUARD_URL={settings.PUBLIC_URL} tillguard mcp --http {SUGGESTED_PORT}"
    return {"client": client_settings(url=settings.PUBLIC_URL, token=secret), "http_command": command}
