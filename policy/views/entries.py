"""The form view of a draft: its rules and limits, and their order."""

from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _

from approvals.catalogue import VOCABULARY
from merchants.errors import Conflict, Refused
from merchants.pages import read_or_post, version_of
from policy.editing import Editor, Entry, Section, listed
from policy.forms.entries import LimitForm, RuleForm
from policy.views import presenting
from policy.views.bench import Bench, draft_page


@read_or_post
@draft_page()
def entries(bench: Bench) -> HttpResponse:
    if (posted := bench.posted) is None:
        return bench.page("form", bench.in_words())
    name = posted.get("up") or posted.get("down") or ""
    with bench.editing() as editor:
        names = [entry["id"] for entry in editor.entries("rules")]
        if name in names:
            position = names.index(name)
            target = max(position - 1, 0) if "up" in posted else position + 2
            editor.move(name, before=names[target] if target < len(names) else None)
    return bench.saved("policy_form", anchor=f"entry-{name}")


@read_or_post
@draft_page()
def rule(bench: Bench) -> HttpResponse:
    return _entry(bench, "rules", RuleForm)


@read_or_post
@draft_page()
def limit(bench: Bench) -> HttpResponse:
    return _entry(bench, "limits", LimitForm)


def _entry(bench: Bench, section: Section, form_class: type[RuleForm]) -> HttpResponse:
    name, status = bench.request.GET.get("id", ""), 200
    entry = _find(Editor(bench.draft.source), section, name)
    options: dict[str, Any] = {
        "entry": entry,
        "seen": _fingerprint(entry),
        "vocabulary": VOCABULARY,
        "currencies": bench.policy.currencies,
        "tools": bench.write_tools(),
        "is_mandate": bench.is_mandate,
    }
    form = form_class(bench.posted, **options)
    is_removal = form.is_bound and "remove" in form.data
    if form.is_valid() or is_removal:
        try:
            with bench.editing() as editor:
                current = _find(editor, section, name)
                if _fingerprint(current) != form.data.get("seen", ""):
                    raise _changed_elsewhere()
                if is_removal:
                    editor.remove(name)
                else:
                    _store(editor, section, form.entry, replacing=current.get("id"))
        except Refused as refusal:
            form.add_refusal(refusal)
            form.data, status = bench.posted.copy(), refusal.status
            form.data["seen"] = options["seen"]
        else:
            return bench.saved("policy_form", anchor="" if is_removal else f"entry-{form.entry['id']}")
    now = presenting.statements(bench.policy)[name] if entry else None
    context = {"form": form, "is_limit": section == "limits", "now": now}
    return bench.page("entry", context, status=status)


def _store(editor: Editor, section: Section, entry: Entry, *, replacing: str | None) -> None:
    """A new rule goes above the first that may take its requests, where it is sure to be read."""
    tools = listed(entry["when"].get("tool") or [])
    entry["id"] = entry["id"] or replacing or editor.free_id(tools[0].replace("_", "-") if tools else section[:-1])
    if replacing:
        editor.change(replacing, entry)
        return
    rivals = (
        other["id"]
        for other in (editor.entries("rules") if section == "rules" else [])
        if other["then"] != "deny" or entry["then"] == "deny" or not other["when"]
        if not tools or "tool" not in other["when"] or set(tools) & set(listed(other["when"]["tool"]))
    )
    editor.add(section, entry, before=next(rivals, None))


def _find(editor: Editor, section: Section, name: str) -> Entry:
    return next((entry for entry in editor.entries(section) if entry["id"] == name), {})


def _fingerprint(entry: Entry) -> str:
    return version_of(entry) if entry else ""


def _changed_elsewhere() -> Conflict:
    return Conflict("draft_changed", _("This was changed or removed in another tab. Save again to keep what is below."))
