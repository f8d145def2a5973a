"""The plain view of a draft, and the sentences that go into it."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect

from agent.model.preferences import mode
from agent.models import Mode
from approvals.catalogue import VOCABULARY
from approvals.categories import listed_categories
from merchants.errors import Conflict
from merchants.pages import read_or_post, unchanged
from policy import dictation
from policy.forms.texts import SentenceForm
from policy.models import Sentence
from policy.sentences import Why
from policy.views import presenting
from policy.views.bench import Bench, draft_page


@read_or_post
@draft_page()
def draft(bench: Bench) -> HttpResponse:
    request, said = bench.request, bench.sentences
    is_waiting = any(not sentence.compiler for sentence in said)
    if request.htmx:
        response = unchanged()
        response["HX-Refresh"] = str(not is_waiting).lower()
        return response
    if "forget" in request.POST:
        dictation.forget(member=request.member, agent=bench.agent, number=presenting.number(request.POST["forget"]))
        return redirect(bench.url("policy_draft"))
    form, ask_model = SentenceForm(bench.posted, is_mandate=bench.is_mandate), mode() is not Mode.BUILT_IN
    if form.is_valid():
        try:
            dictation.say(
                member=request.member,
                agent=bench.agent,
                text=form.cleaned_data["text"],
                ask_model=ask_model,
                categories=listed_categories(),
                vocabulary=VOCABULARY,
            )
        except Conflict as refusal:
            form.add_refusal(refusal)
        else:
            return redirect(f"{request.path}#sentences")
    words = bench.in_words()
    rules = presenting.apart(words)
    context = {
        "form": form,
        "is_waiting": is_waiting and not form.is_bound,
        "asks_model": ask_model,
        "said": [(sentence, _clauses(sentence, rules)) for sentence in reversed(said)],
    }
    return bench.page("draft", context | words)


def _clauses(sentence: Sentence, rules: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """Beside the rules as they now stand, in the order in which they are read."""

    def standing(names: list[str]) -> list[dict[str, Any]]:
        return [rule for name, rule in rules.items() if name in names]

    return [
        clause
        | {
            "became": standing(clause.get("ids", [])),
            "exceptions": standing(clause.get("exceptions", [])),
            "why": Why(clause["why"]).message if "why" in clause else "",
        }
        for clause in sentence.clauses
    ]
