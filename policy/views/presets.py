"""Starting a draft from a preset."""

from django.http import HttpResponse

from approvals.access import policy_of
from approvals.catalogue import VOCABULARY
from approvals.trade import history_in, usual_currency
from merchants.errors import Conflict
from merchants.pages import read_or_post
from policy import drafts
from policy.compiler import compile_policy
from policy.editing import Editor
from policy.forms.settings import AmountsForm, PresetForm
from policy.mandates import Mandate
from policy.presetting import InvalidAmounts, Preset, preset_source, questions
from policy.views import presenting
from policy.views.bench import Bench, draft_page


@read_or_post
@draft_page(needs_a_policy=False)
def presets(bench: Bench) -> HttpResponse:
    """First which one and in what currency, and then its amounts."""
    query, own = bench.request.GET, next(iter(bench.policy.currencies), None)
    usual = (own if bench.agent else None) or usual_currency() or own or "USD"
    which = PresetForm(
        query if "preset" in query else None,
        presets=[one.value for one in (Mandate if bench.agent else Preset)],
        currency=query.get("currency", usual),
    )
    if not which.is_valid():
        offered = (
            [(one.value, one.label, one.summary(usual)) for one in Mandate]
            if bench.agent
            else [(one.value, one.label, one.summary) for one in Preset]
        )
        return bench.page("presets", {"form": which, "presets": offered})
    name, currency = which.cleaned_data["preset"], which.cleaned_data["currency"]
    return _of_a_mandate(bench, Mandate(name), currency) if bench.agent else _of_a_policy(bench, Preset(name), currency)


def _of_a_mandate(bench: Bench, preset: Mandate, currency: str) -> HttpResponse:
    editor = Editor(preset.source(currency))
    known = editor.parsed_amounts()
    form = AmountsForm(bench.posted, names=known, currencies=[currency], known=known)
    if form.is_valid():
        editor.set_currencies([currency], amounts=form.amounts())
        try:
            return _start_over(bench, editor)
        except Conflict as refusal:
            form.add_refusal(refusal)
    rules = presenting.statements(compile_policy(preset.source(currency), VOCABULARY))
    lines = [(rules[place.partition(".")[0]]["text"], form.line(place), False) for place in known]
    return bench.page(
        "amounts",
        {"form": form, "lines": lines, "preset": {"label": preset.label, "summary": preset.summary(currency)}},
    )


def _start_over(bench: Bench, editor: Editor) -> HttpResponse:
    editor.set("tools_off", (policy_of(bench.active) if bench.problems else bench.policy).tools_off)
    sealed = bench.posted.get("seal", "")
    drafts.start_over(member=bench.request.member, agent=bench.agent, source=editor.source(), sealed=sealed)
    return bench.saved("policy_draft")


def _of_a_policy(bench: Bench, preset: Preset, currency: str) -> HttpResponse:
    asked = questions(preset, currency=currency, history=history_in(currency))
    known = {one.name: [one.suggestion] for one in asked if one.suggestion}
    form = AmountsForm(bench.posted, names=[one.name for one in asked], currencies=[currency], known=known)
    if form.is_valid():
        try:
            amounts = {name: amount for name, (amount,) in form.amounts().items()}
            return _start_over(bench, Editor(preset_source(preset, currency=currency, amounts=amounts)))
        except InvalidAmounts as error:
            for name, problem in error.problems.items():
                form.add_error(f"{name}-{currency}", problem)
        except Conflict as refusal:
            form.add_refusal(refusal)
    lines = [(one.label, form.line(one.name), one.from_history) for one in asked]
    return bench.page("amounts", {"form": form, "lines": lines, "preset": preset})
