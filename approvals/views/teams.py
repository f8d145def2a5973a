"""Teams of agents, and the budget that each shares."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from approvals.access import active_policy
from approvals.forms.agents import TeamForm
from merchants.agents import save_team
from merchants.errors import Invalid, NotFound
from merchants.models import Team
from merchants.pages import ShopRequest, posted, read_or_post, shop_page
from merchants.roles import Permission


@read_or_post
@shop_page(Permission.MANAGE, is_sensitive=True)
def team(request: ShopRequest, team_id: int | None = None) -> HttpResponse:
    stored = Team.objects.filter(pk=team_id).first() if team_id else None
    if stored:
        now = {
            "name": stored.name,
            "budget": stored.budget.amount,
            "currency": stored.currency,
            "period": stored.period,
        }
    elif team_id is None:
        now = {"currency": next(iter(active_policy().currencies), "USD"), "period": Team.Period.WEEK}
    else:
        raise NotFound("not_found", _("There is no such team."))
    form = TeamForm(posted(request), initial=now)
    if form.is_valid():
        typed = form.cleaned_data
        try:
            save_team(
                shop=request.shop,
                team=stored,
                name=typed["name"],
                budget=typed["budget"],
                period=Team.Period(typed["period"]),
                actor=request.member.actor,
            )
        except Invalid as refusal:
            form.add_refusal(refusal)
        else:
            messages.success(request, _("Saved."))
            return redirect("agents", request.shop.pk)
    return render(request, "agents/team.html", {"form": form, "team": stored}, status=400 if form.is_bound else 200)
