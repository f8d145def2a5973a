"""What the pages of a draft share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from approvals.catalogue import VOCABULARY
from merchants.pages import ShopRequest, shop_page
from merchants.roles import Permission
from policy import drafts
from policy.compiler import compile_policy
from policy.document import InvalidPolicy, Problem
from policy.language import Policy
from policy.models import Draft, PolicyVersion, Sentence
from policy.services import active_version


@dataclass(kw_only=True)
class Bench:
    request: ShopRequest
    draft: Draft
    active: PolicyVersion
    seal: str
    policy: Policy = field(default_factory=lambda: Policy(currencies=(), rules=(), limits=()))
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
        form = context.get("form")
        status = 400 if status == 200 and form and form.errors else status
        return render(self.request, f"policy/{name}.html", {"bench": self, **context}, status=status)

    def saved(self, route: str, *, anchor: str = "") -> HttpResponse:
        messages.success(self.request, _("Saved in your draft. Nothing applies until you activate it."))
        return redirect(reverse(route, args=[self.request.shop.pk]) + (f"#{anchor}" if anchor else ""))


def draft_page(*, needs_a_policy: bool = True) -> Callable[[Callable[[Bench], HttpResponse]], Callable[..., Any]]:
    """While the YAML has mistakes, a page that needs its meaning shows them instead."""

    def decorate(view: Callable[[Bench], HttpResponse]) -> Callable[..., Any]:
        @shop_page(Permission.SET_POLICY)
        @wraps(view)
        def page(request: ShopRequest) -> HttpResponse:
            active, draft = active_version(), drafts.draft_of(request.member)
            bench = Bench(request=request, draft=draft, active=active, seal=drafts.seal(draft.source, active))
            try:
                bench.policy = compile_policy(draft.source, VOCABULARY)
            except InvalidPolicy as error:
                bench.problems = error.problems
            if bench.problems and needs_a_policy:
                return bench.page("faulty", {}, status=409 if request.method == "POST" else 200)
            return view(bench)

        return page

    return decorate
