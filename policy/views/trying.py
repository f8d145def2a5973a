"""Trying a policy on an imagined request, and a draft on the past."""

from collections import Counter
from typing import Any

from babel.dates import format_date
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from approvals.access import active_policy, policy_of
from approvals.catalogue import VOCABULARY
from approvals.replay import Outcome, Replayed, replay, try_request
from merchants.errors import Invalid
from policy.analysis import wording
from policy.evaluator import Verdict
from policy.forms.trying import TryForm
from policy.language import Decision, Policy
from policy.views import presenting
from policy.views.bench import Bench, draft_page
from policy.views.subjects import Subject, subject_page

_REQUESTS_A_PAGE = 25
_DAY_WIDTH = 10


@require_safe
@subject_page()
def try_active(subject: Subject) -> HttpResponse:
    return subject.page("try", _trial(subject, policy_of(subject.active) if subject.active.pk else None))


@require_safe
@draft_page()
def try_draft(bench: Bench) -> HttpResponse:
    return bench.page("try_draft", _trial(bench, bench.policy))


@require_safe
@draft_page()
def replay_draft(bench: Bench) -> HttpResponse:
    past, query = replay(bench.policy, agent=bench.agent), bench.request.GET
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


def _trial(subject: Subject, rules: Policy | None) -> dict[str, Any]:
    """`rules` are the subject's, or None for an agent with no mandate. A mandate is tried with the shop's policy."""
    request, agent = subject.request, subject.agent
    policy, mandate = (rules, None) if rules and not agent else (active_policy(), rules)
    form = TryForm(
        request.GET if "tool" in request.GET else None,
        policies=[mandate, policy] if mandate else [policy],
        vocabulary=VOCABULARY,
        tools=subject.write_tools(),
        is_mandate=subject.is_mandate,
    )
    if not form.is_valid():
        return {"form": form}
    member = agent.member if agent else request.member
    try:
        trial = try_request(policy, mandate=mandate, member=member, tool=form.cleaned_data["tool"], facts=form.facts())
    except Invalid as refusal:
        form.add_refusal(refusal)
        return {"form": form}
    sides = [(_("The mandate"), mandate, trial.of_the_mandate), (_("The shop's policy"), policy, trial.verdict)]
    return {
        "form": form,
        "outcome": _outcome(trial.outcome),
        "reasons": trial.reasons,
        "sides": [(label, _deciding(one, verdict)) for label, one, verdict in sides if one and verdict],
    }


def _deciding(policy: Policy, verdict: Verdict) -> list[dict[str, Any]]:
    words = presenting.statements(policy)
    deciding = [*filter(None, verdict.rules), *(excess.limit for excess in verdict.excesses)]
    return [] if verdict.tool_off else [words[rule.id] for rule in deciding]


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
