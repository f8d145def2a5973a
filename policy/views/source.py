"""The YAML view of a draft."""

from django.http import HttpResponse

from approvals.catalogue import VOCABULARY
from merchants.pages import read_or_post
from policy import drafts
from policy.analysis import unreachable_rules, wording
from policy.compiler import compile_policy
from policy.document import InvalidPolicy
from policy.forms.texts import SourceForm
from policy.views import presenting
from policy.views.bench import Bench, draft_page


@read_or_post
@draft_page(needs_a_policy=False)
def edit(bench: Bench) -> HttpResponse:
    source, clashes, status = bench.draft.source, [], 200
    form = SourceForm(bench.posted, is_mandate=bench.is_mandate, initial={"source": source, "seen": source})
    if form.is_valid():
        typed = form.cleaned_data
        merged = drafts.write(
            member=bench.request.member, agent=bench.agent, source=typed["source"], seen=typed["seen"] or source
        )
        bench.draft = drafts.draft_of(bench.request.member, bench.agent)
        source, clashes = merged.source, merged.clashes
        form = SourceForm(is_mandate=bench.is_mandate, initial={"source": source, "seen": bench.draft.source})
        status = 409 if clashes else 400
    try:
        found = unreachable_rules(compile_policy(source, VOCABULARY), VOCABULARY)
    except InvalidPolicy as error:
        bench.problems = error.problems
        remarks = [(problem.line, "bad", problem.message) for problem in error.problems]
    else:
        if status == 400:
            return bench.saved("edit_policy")
        remarks = [(finding.rule.line, "wait", wording.warning(finding)) for finding in found]
    lines = presenting.numbered(source, remarks)
    context = {
        "form": form,
        "clashes": clashes,
        "lines": lines,
        "remarks": [
            {"line": number, "text": line["text"].strip(), **remark}
            for number, line in enumerate(lines, start=1)
            for remark in line["remarks"]
        ],
    }
    return bench.page("edit", context, status=status)
