"""What the pages of a draft share."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from approvals.catalogue import VOCABULARY
from merchants.roles import Permission
from policy import drafts, services
from policy.compiler import compile_policy
from policy.document import InvalidPolicy, Problem
from policy.editing import Editor
from policy.language import NO_RULES, Policy
from policy.models import Draft, Sentence
from policy.views import presenting
from policy.views.subjects import Subject, subject_page


@dataclass(kw_only=True)
class Bench(Subject):
    draft: Draft
    seal: str = ""
    policy: Policy = NO_RULES
    problems: list[Problem] = field(default_factory=list)

    @property
    def is_behind(self) -> bool:
        return self.draft.began_from_id != self.active.pk

    @property
    def differs(self) -> bool:
        return self.draft.source != self.active.source

    @property
    def sentences(self) -> list[Sentence]:
        return list(self.draft.sentences.all()) if self.draft.pk else []

    @property
    def posted(self) -> Any:
        return self.request.POST if self.request.method == "POST" else None

    def page(self, name: str, context: dict[str, Any], *, status: int = 200) -> HttpResponse:
        return super().page(name, {"bench": self, **context}, status=status)

    def in_words(self) -> dict[str, Any]:
        return presenting.in_words(self.policy, is_mandate=self.is_mandate, with_warnings=True)

    def editing(self) -> AbstractContextManager[Editor]:
        return drafts.editing(member=self.request.member, agent=self.agent, vocabulary=VOCABULARY)

    def saved(self, route: str, *, anchor: str = "") -> HttpResponse:
        messages.success(self.request, _("Saved in your draft. Nothing applies until you activate it."))
        return redirect(self.url(route) + (f"#{anchor}" if anchor else ""))


def draft_page(*, needs_a_policy: bool = True) -> Callable[[Callable[[Bench], HttpResponse]], Callable[..., Any]]:
    """While the YAML has mistakes, a page that needs its meaning shows them instead."""

    def decorate(view: Callable[[Bench], HttpResponse]) -> Callable[..., Any]:
        @subject_page(Permission.SET_POLICY)
        @wraps(view)
        def page(subject: Subject) -> HttpResponse:
            request, agent = subject.request, subject.agent
            services.require_editable(agent)
            draft = drafts.draft_of(request.member, agent)
            bench = Bench(request, agent, draft=draft)
            bench.seal = drafts.seal(draft.source, bench.active)
            try:
                bench.policy = compile_policy(draft.source, VOCABULARY)
            except InvalidPolicy as error:
                bench.problems = error.problems
            if bench.problems and needs_a_policy:
                return bench.page("faulty", {}, status=409 if request.method == "POST" else 200)
            return view(bench)

        return page

    return decorate
