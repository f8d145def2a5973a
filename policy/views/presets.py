"""Starting a draft from a preset."""

from django.http import HttpResponse
from django.views.decorators.http import require_http_methods

from approvals.access import active_policy
from approvals.trade import history_in, usual_currency
from merchants.errors import Conflict
from policy import drafts
from policy.editing import Editor
from policy.forms.settings import AmountsForm, PresetForm
from policy.presetting import InvalidAmounts, Preset, preset_source, questions
from policy.views.bench import Bench, draft_page


@require_http_methods(["GET", "HEAD", "POST"])
@draft_page(needs_a_policy=False)
def presets(bench: Bench) -> HttpResponse:
    """First which one and in what currency, and then its amounts."""
    query, usual = bench.request.GET, usual_currency() or next(iter(bench.policy.currencies), "USD")
    which = PresetForm(query if "preset" in query else None, initial={"currency": query.get("currency", usual)})
    if not which.is_valid():
        return bench.page(
            "presets", {"form": which, "presets": [(one.value, one.label, one.summary) for one in Preset]}
        )
    preset, currency = Preset(which.cleaned_data["preset"]), which.cleaned_data["currency"]
    asked = questions(preset, currency=currency, history=history_in(currency))
    known = {one.name: [one.suggestion] for one in asked if one.suggestion}
    form = AmountsForm(bench.posted, names=[one.name for one in asked], currencies=[currency], known=known)
    if form.is_valid():
        try:
            amounts = {name: amount for name, (amount,) in form.amounts().items()}
            editor = Editor(preset_source(preset, currency=currency, amounts=amounts))
            editor.set("tools_off", (active_policy() if bench.problems else bench.policy).tools_off)
            drafts.start_over(member=bench.request.member, source=editor.source(), sealed=form.data.get("seal", ""))
        except InvalidAmounts as error:
            for name, problem in error.problems.items():
                form.add_error(f"{name}-{currency}", problem)
        except Conflict as refusal:
            form.add_refusal(refusal)
        else:
            return bench.saved("policy_draft")
    lines = [(one.label, form.line(one.name), one.from_history) for one in asked]
    return bench.page("amounts", {"form": form, "lines": lines, "preset": preset})
