"""What the workbench is working on: the shop's policy, or one agent's mandate."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from approvals.catalogue import VOCABULARY
from merchants.models import Agent
from merchants.pages import ShopRequest, shop_page
from merchants.roles import Permission
from merchants.text import isolate
from policy import services
from policy.models import PolicyVersion
from policy.views import presenting
from policy.vocabulary import PURCHASE


@dataclass
class Subject:
    request: ShopRequest
    agent: Agent | None

    @property
    def is_mandate(self) -> bool:
        return self.agent is not None

    @cached_property
    def active(self) -> PolicyVersion:
        return services.in_force(self.agent)

    @property
    def title(self) -> str:
        return _("Mandate of {name}").format(name=isolate(self.agent.member.name)) if self.agent else _("Policy")

    @property
    def may_edit(self) -> bool:
        return self.request.member.can(Permission.SET_POLICY) and (not self.agent or self.agent.member.is_active)

    @property
    def urls(self) -> "_Urls":
        return _Urls(self)

    def url(self, route: str) -> str:
        """A mandate's pages have the policy's route names, but for the first, and take the agent too."""
        if self.agent is None:
            return reverse(route, args=[self.request.shop.pk])
        return reverse("mandate" if route == "policy" else route, args=[self.request.shop.pk, self.agent.pk])

    def write_tools(self) -> list[tuple[str, str]]:
        names = sorted((tool.name for tool in VOCABULARY.writes), key=lambda name: self.is_mandate and name != PURCHASE)
        return [(name, presenting.tool_name(name)) for name in names]

    def now_active(self, version: PolicyVersion) -> str:
        if self.agent:
            form = _("Version {number} is now the mandate of {name}.")
            return form.format(number=version.number, name=isolate(self.agent.member.name))
        return _("Version {number} is now the active policy.").format(number=version.number)

    def page(self, name: str, context: dict[str, Any], *, status: int = 200) -> HttpResponse:
        form = context.get("form")
        status = 400 if status == 200 and form and form.errors else status
        return render(self.request, f"policy/{name}.html", {"subject": self, **context}, status=status)


@dataclass(frozen=True)
class _Urls:
    """For templates: `subject.urls.policy_draft`."""

    subject: Subject

    def __getitem__(self, route: str) -> str:
        return self.subject.url(route)


def subject_page(
    needs: Permission = Permission.READ, *, is_sensitive_to_post: bool = False
) -> Callable[[Callable[[Subject], HttpResponse]], Callable[..., Any]]:
    def decorate(view: Callable[[Subject], HttpResponse]) -> Callable[..., Any]:
        @shop_page(needs, is_sensitive_to_post=is_sensitive_to_post)
        @wraps(view)
        def page(request: ShopRequest, agent_id: int | None = None) -> HttpResponse:
            return view(Subject(request, None if agent_id is None else services.agent_with(agent_id)))

        return page

    return decorate
