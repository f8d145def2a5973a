"""Trying a policy on an imagined request, and a draft on the past."""

from collections import Counter
from typing import Any

from babel.dates import format_date
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.text import capfirst
from django.views.decorators.http import require_safe

from approvals.access import active_policy
from approvals.catalogue import VOCABULARY
from approvals.replay import Outcome, Replayed, replay, try_request
from merchants.errors import Invalid
from merchants.pages import ShopRequest, shop_page
from policy.analysis import wording
from policy.forms.trying import TryForm
from policy.language import Decision, Policy
from policy.views import presenting
from policy.views.bench import Bench, draft_page

_REQUESTS_A_PAGE = 25
_DAY_WIDTH = 10


@require_safe
@shop_page()
def try_active(request: ShopRequest) -> HttpResponse:
    context = _trial(request, active_policy())
    return render(request, "policy/try.html", context, status=400 if context["form"].errors else 200)


@require_safe
@draft_page()
def try_draft(bench: Bench) -> HttpResponse:
    return bench.page("try_draft", _trial(bench.request, bench.policy))


@require_safe
@draft_page()
def replay_draft(bench: Bench) -> HttpResponse:
    past, query = replay(bench.policy), bench.request.GET
    listed = past.requests if "all" in query else past.changed
    page = Paginator(listed[::-1], _REQUESTS_A_PAGE).get_page(query.get("page"))
    peak = max(1, *(day.before.total() for day in past.days))
    dates = [format_date(day.date, "d MMM", locale=bench.request.member.language) for day in past.days]
    context = {
        "replay": past,
        "saved": -past.approvals_added,
        "totals": [(look, past.before[decision], past.after[decision]) for decision, look in presenting.LOOKS.items()],
        "chart": {
            "width": len(past.days) * _DAY_WIDTH,
            "peak": peak,
            "before": _bars([day.before for day in past.days], peak),
            "after": _bars([day.after for day in past.days], peak),
            "dates": [dates[0], dates[len(dates) // 2], dates[-1]],
        },
        "days": [
            (date, [(day.before[decision], day.after[decision]) for decision in Decision])
            for date, day in zip(dates, past.days, strict=True)
            if day.before
        ],
        "shows_all": "all" in query,
        "page": page,
        "rows": [_row(one) for one in page],
    }
    return bench.page("replay", context)


def _trial(request: ShopRequest, policy: Policy) -> dict[str, Any]:
    asked = request.GET if "tool" in request.GET else None
    form = TryForm(asked, policy=policy, vocabulary=VOCABULARY, tools=presenting.write_tools())
    if not form.is_valid():
        return {"form": form}
    try:
        trial = try_request(policy, member=request.member, tool=form.cleaned_data["tool"], facts=form.facts())
    except Invalid as refusal:
        form.add_refusal(refusal)
        return {"form": form}
    verdict, words = trial.verdict, presenting.statements(policy)
    deciding = [*filter(None, verdict.rules), *(excess.limit for excess in verdict.excesses)]
    return {
        "form": form,
        "outcome": _outcome(Outcome.of(verdict.decision, verdict.approvers.count, verdict.approvers.role)),
        "reasons": trial.reasons,
        "deciding": [] if verdict.tool_off else [words[rule.id] for rule in deciding],
    }


def _outcome(outcome: Outcome) -> dict[str, Any]:
    said = wording.outcome(outcome.decision, count=outcome.approvals, role=outcome.approver_role)
    return {"text": capfirst(said), "tone": presenting.LOOKS[outcome.decision].tone}


def _row(request: Replayed) -> dict[str, Any]:
    return {"request": request, "before": _outcome(request.before), "after": _outcome(request.after)}


def _bars(days: list[Counter[Decision]], peak: int) -> list[dict[str, Any]]:
    """One unit of height is one request."""
    bars = []
    for position, counts in enumerate(days):
        top = peak
        for decision in filter(counts.get, Decision):
            top -= counts[decision]
            tone = presenting.LOOKS[decision].tone
            bars.append({"x": position * _DAY_WIDTH + 1, "y": top, "height": counts[decision], "tone": tone})
    return bars
