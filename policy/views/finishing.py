"""What ends a draft: activating it or discarding it. And catching up with a version that came in between."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from approvals.catalogue import VOCABULARY
from merchants.errors import Conflict
from merchants.pages import read_or_post
from merchants.proof import ask_again
from policy import drafts
from policy.views import presenting
from policy.views.bench import Bench, draft_page


@read_or_post
@draft_page()
def review(bench: Bench) -> HttpResponse:
    request, refusal = bench.request, None
    if bench.posted is not None:
        if asking := ask_again(request):
            return asking
        try:
            version = drafts.activate(
                member=request.member, agent=bench.agent, sealed=bench.posted.get("seal", ""), vocabulary=VOCABULARY
            )
        except Conflict as conflict:
            refusal = conflict
        else:
            messages.success(request, bench.now_active(version))
            return redirect(bench.url("policy"))
    sentences = bench.sentences
    context = {
        "refusal": refusal,
        "is_waiting": any(not sentence.compiler for sentence in sentences),
        "unread": [clause for sentence in sentences for clause in sentence.clauses if not clause["is_read"]],
        "warnings": list(
            dict.fromkeys(warning for one in presenting.apart(bench.in_words()).values() for warning in one["warnings"])
        ),
        "difference": presenting.difference(bench.active.source, bench.draft.source),
        **presenting.comparison(bench.active, bench.policy),
    }
    return bench.page("review", context, status=409 if refusal else 200)


@read_or_post
@draft_page(needs_a_policy=False)
def merge(bench: Bench) -> HttpResponse:
    if (posted := bench.posted) is not None:
        drafts.catch_up(
            member=bench.request.member,
            agent=bench.agent,
            sealed=posted.get("seal", ""),
            prefer_mine="theirs" not in posted,
        )
        return bench.saved("policy_draft")
    base = drafts.base_of(bench.draft)
    context = {
        "clashes": drafts.merged_with(bench.draft, bench.active).clashes,
        "their_words": presenting.reworded(base, bench.active.source),
        "my_words": presenting.reworded(base, bench.draft.source),
        "theirs": presenting.difference(base, bench.active.source),
        "mine": presenting.difference(base, bench.draft.source),
    }
    return bench.page("merge", context)


@read_or_post
@draft_page(needs_a_policy=False)
def discard(bench: Bench) -> HttpResponse:
    if bench.posted is None:
        changes = presenting.difference(drafts.base_of(bench.draft), bench.draft.source)
        return bench.page("discard", {"difference": changes})
    drafts.discard(member=bench.request.member, agent=bench.agent, sealed=bench.posted.get("seal", ""))
    if bench.agent:
        messages.success(bench.request, _("Your draft is gone. The mandate is as it was."))
    else:
        messages.success(bench.request, _("Your draft is gone. The active policy is as it was."))
    return redirect(bench.url("policy"))
