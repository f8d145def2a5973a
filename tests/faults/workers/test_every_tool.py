"""Every write tool of the catalogue, through a lost answer, a lost request and a killed worker."""

import httpx
import pytest

from approvals.catalogue import WRITE_TOOLS
from approvals.catalogue.base import LocalTool
from approvals.decisions.proposing import Origin, propose
from approvals.models import Action, Channel
from audit.selectors import entries
from config.evaluation.stage import stage_for
from paypal_gateway.client import PayPal
from paypal_gateway.request import Request
from policy.vocabulary import PURCHASE
from tests.examples import scenario_of
from tests.faults.workers.mortal import die, is_killed
from tests.simulated_account import SimulatedAccount

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("errors_logged")]


def see_through(stage):
    stage.settle()
    for action in Action.objects.filter(state="pending_approval"):
        stage.approve(action)


def losing(when):
    def lose(stage, account, tool):
        send = PayPal.send

        def send_into_a_fault(paypal, *args, **kwargs):
            patch.undo()
            account.arm("*", "drop", when=when)
            return send(paypal, *args, **kwargs)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(PayPal, "send", send_into_a_fault)
            see_through(stage)

    return lose


def kill_the_worker(stage, account, tool):
    """When it has acted, and has recorded nothing."""
    owner, name = (type(tool), "apply") if isinstance(tool, LocalTool) else (PayPal, "send")
    act = getattr(owner, name)

    def work():
        setattr(owner, name, lambda *args, **kwargs: (act(*args, **kwargs), die()))
        see_through(stage)

    assert is_killed(work)


MISHAPS = {"lost answer": losing("after"), "killed worker": kill_the_worker, "lost request": losing("before")}


def test_each_takes_effect_once_or_only_without_a_key_is_held_for_a_person(simulator_url, clock, settings, subtests):
    settings.PUBLIC_URL = "https://no-webhooks.invalid"
    with httpx.Client(base_url=simulator_url, trust_env=False) as simulator:
        for tool in WRITE_TOOLS.values():
            if tool.name == PURCHASE:
                continue  # No person can ask for it. tests/purchases/test_mishaps.py does this for its three ways.
            for name, mishap in MISHAPS.items():
                if isinstance(tool, LocalTool) and mishap is not kill_the_worker:
                    continue  # It sends nothing that could be lost.
                with subtests.test(tool=tool.name, mishap=name), stage_for(scenario_of(tool), simulator) as stage:
                    check(stage, SimulatedAccount(simulator_url, stage.account.name), tool, mishap, clock)


def check(stage, account, tool, mishap, clock):
    earlier, before = list(Action.objects.values_list("pk", flat=True)), account.effects()
    terms, origin = stage.scenario.expect[0].terms, Origin(channel=Channel.FORM)
    propose(member=stage.clerk, tool_name=tool.name, arguments=terms, idempotency_key="1", origin=origin)

    mishap(stage, account, tool)
    for seconds in (12, 3, 9):
        clock.jump(seconds=seconds)
        stage.settle()

    # An approved order is also collected by the system, whose action may be the one that meets the mishap.
    actions, effects = Action.objects.exclude(pk__in=earlier), account.effects()[len(before) :]
    history = list(entries(stage.clerk.shop_id).filter(subject__in=[str(one.pk) for one in actions]))
    if isinstance(tool, LocalTool):
        assert ([entry.type for entry in history].count("action.succeeded"), effects) == (1, [])
        return
    struck = actions.get(pk=next(entry.subject for entry in history if entry.type == "action.uncertain"))
    if not Request(**struck.dispatch.request).has_key:
        assert struck.dispatch.sends == 1
        if struck.state == "uncertain":
            assert (struck.waits_for_a_person, len(effects)) == (True, int(mishap is not MISHAPS["lost request"]))
            return
    assert ({one.state for one in actions} - {"succeeded", "submitted"}, len(effects)) == (set(), 1), struck.notice
