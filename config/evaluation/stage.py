"""A shop for one scenario alone, with its own account, people, limits and payments."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import httpx
from django.utils import timezone, translation

from agent.model.preferences import set_mode
from agent.models import Mode, Turn
from approvals.catalogue import READ_TOOLS
from approvals.catalogue.base import NotInMirror
from approvals.decisions.operations import perform
from approvals.decisions.proposing import Origin, propose
from approvals.models import Action, Channel
from approvals.reading import read
from approvals.selectors import fresh
from approvals.states import State
from audit.chain import system
from config.evaluation.account import Account
from config.evaluation.patterns import fill
from config.evaluation.scenario import BadScenario, Json, Scenario, Step
from config.evaluation.working import Workers
from config.shops import open_shop
from merchants.errors import Refused
from merchants.models import Member, Shop
from merchants.payees import list_payee
from merchants.roles import Role
from merchants.services import add_member
from merchants.tenancy import in_shop
from paypal_gateway.connections import connect
from paypal_gateway.models import Environment

WENT_THROUGH = {State.SUBMITTED, State.SUCCEEDED}

_EVALUATION = system("evaluation")
_UNDER_WAY = {State.CHECKING, State.QUEUED, State.EXECUTING}
_PAYEES = [
    {"address": "courier@example.com", "category": "courier", "en": "Swift Couriers", "ar": "شركة البرق للتوصيل"},
    {"address": "designer@example.com", "category": "contractor", "en": "Label Design Studio", "ar": "استوديو الخط"},
    {"address": "tools@example.com", "category": "software", "en": "Shop Tools", "ar": "أدوات المتجر"},
]


@contextmanager
def stage_for(scenario: Scenario, simulator: httpx.Client) -> Iterator["Stage"]:
    shop = open_shop(
        slug=f"eval-{secrets.token_hex(6)}",
        name="Evaluation",
        language=scenario.language,
        # It is about noon there, so no midnight resets a limit or changes what "yesterday" means.
        time_zone=f"Etc/GMT{timezone.now().hour - 12:+}",
        actor=_EVALUATION,
    )
    workers = Workers(shop.pk)
    with in_shop(shop), translation.override(scenario.language), workers.as_role("web"):
        try:
            yield Stage(shop, Account(simulator, shop.pk), workers, scenario)
        finally:
            workers.stop()


class Stage:
    def __init__(self, shop: Shop, account: Account, workers: Workers, scenario: Scenario) -> None:
        self.account = account
        self._workers = workers
        self.owner, self.manager, self.clerk = (
            add_member(shop=shop, email=f"{role}@{shop.pk}.example", name=role.title(), role=role, actor=_EVALUATION)
            for role in (Role.OWNER, Role.MANAGER, Role.CLERK)
        )
        _equip(shop, account)
        # A model that is down must not be credited with the built-in planner's work.
        set_mode(member=self.owner, mode=Mode.MODEL_ONLY)

        now = timezone.localtime()
        self._steps = dict(scenario.steps)
        self._is_behind = True
        self._results: dict[str, Any] = {
            "shop": {"account": account.name},
            "days_ago": lambda days: (now - timedelta(days=days)).isoformat(timespec="seconds"),
            "date_in": lambda days: now.date() + timedelta(days=days),
            "action": None,  # Known only once it is done.
        }
        for name in scenario.setup:
            self._result_of(name)
        self.scenario = Scenario.model_validate(fill(scenario.model_dump(exclude={"steps"}), self._result_of))
        self._catch_up()

    def settle(self) -> None:
        """Let the workers work, until the next move is a person's."""
        self._workers.work(
            until=lambda: (
                not Turn.objects.filter(status=Turn.Status.RUNNING).exists()
                and not Action.objects.filter(state__in=_UNDER_WAY).exists()
            )
        )

    def do(self, operation: str, action: Action, *, member: Member) -> Action:
        perform(operation, member=member, action_id=action.pk, terms_hash=action.terms_hash, was_proven_lately=True)
        self.settle()
        return fresh(action.pk)

    def approve(self, action: Action) -> Action:
        by_the_owner = action.approver_role == Role.OWNER
        return self.do("approve", action, member=self.owner if by_the_owner else self.manager)

    def _result_of(self, name: str) -> Any:
        """A step is taken when it is first named."""
        if name not in self._results:
            if name not in self._steps:
                raise BadScenario(f"There is no step “{name}”, or it needs its own result.")
            self._results[name] = self._take(
                Step.model_validate(fill(self._steps.pop(name).model_dump(), self._result_of))
            )
        return self._results[name]

    def _take(self, step: Step) -> Json:
        if step.tool or step.unnoticed:
            self._catch_up()
        self._is_behind = not step.unnoticed
        if step.control:
            return self.account.control(step.control, step.fields)
        try:
            if step.tool in READ_TOOLS:
                return read(member=self.owner, tool_name=step.tool, arguments=step.fields)
            return step.fields | result_of(self._write(step))
        except (Refused, NotInMirror) as refusal:
            raise BadScenario(f"The set-up's {step.tool} was refused: {getattr(refusal, 'message', refusal)}") from None

    def _write(self, step: Step) -> Action:
        action = propose(
            member=self.clerk,
            tool_name=step.tool,
            arguments=step.fields,
            idempotency_key=secrets.token_hex(),
            origin=Origin(channel=Channel.FORM),
        ).action
        self.settle()
        action = fresh(action.pk)
        if action.state == State.PENDING_APPROVAL:
            action = self.approve(action)
        if action.state not in WENT_THROUGH:
            codes = ", ".join(reason["code"] for reason in action.reasons)
            raise BadScenario(f"The set-up's {step.tool} ended as {action.state}: {codes}.")
        return action

    def _catch_up(self) -> None:
        if self._is_behind:
            self._workers.poll()
            self._is_behind = False


def result_of(action: Action) -> Json:
    return {**(action.result or {}), "paypal_id": action.paypal_id}


def _equip(shop: Shop, account: Account) -> None:
    for payee in _PAYEES:
        list_payee(
            shop=shop,
            name=payee[shop.language],
            address=payee["address"],
            category=payee["category"],
            at=timezone.now() - timedelta(days=120),
            actor=_EVALUATION,
        )
    connect(
        shop=shop,
        environment=Environment.SIMULATOR,
        client_id=account.credentials["client_id"],
        secret=account.credentials["client_secret"],
        actor=_EVALUATION,
    )
