"""Who plans for the shop just now, for the badge in the header."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django_scopes import get_scope

from agent.model import breaker, budget
from agent.model.preferences import mode
from agent.models import Mode


class Standing(models.TextChoices):
    BUILT_IN = "built_in", _("Built-in planner")
    ANSWERING = "answering", _("AI model")
    DOWN = "down", _("Model down")
    OVER_BUDGET = "over_budget", _("Model over budget")


def standing() -> Standing:
    if mode() is Mode.BUILT_IN:
        return Standing.BUILT_IN
    if budget.is_spent(budget.used_today()):
        return Standing.OVER_BUDGET
    return Standing.DOWN if breaker.is_failing(breaker.state(), get_scope()["shop"]) else Standing.ANSWERING
