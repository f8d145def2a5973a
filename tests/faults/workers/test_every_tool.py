"""Every write tool of the catalogue, through a lost answer, a lost request and a killed worker."""

import httpx
import pytest

from approvals.catalogue import WRITE_TOOLS
from approvals.catalogue.base import LocalTool
from approvals.decisions.operations import perform
from approvals.decisions.proposing import Origin, propose
from approvals.models import Channel
from approvals.selectors import fresh
from audit.selectors import entries
from config.evaluation.stage import stage_for
from paypal_gateway.client import PayPal
from paypal_gateway.request import Request
from tests.examples import scenario_of
from tests.faults.workers.mortal import die, is_killed
from tests.simulated_account import SimulatedAccount

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("errors_logged")]


def losing(when):
    def lose(stage, account, tool):
        send = PayPal.send

        def send_into_a_fault(paypal, *args, **kwargs):
            patch.undo()
            account.arm("*", "drop", when=when)
            return send(paypal, *args, **kwargs)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(PayPal, "send", send_into_a_fault)
            stage.settle()

    return lose


def kill_the_worker(stage, account, tool):
    """When it has acted, and has recorded nothing."""
    owner, name = (type(tool), "apply") if isinstance(tool, LocalTool) else (PayPal, "send")
    act = getattr(owner, name)

    def work():
        setattr(owner, name, lambda *args, **kwargs: (act(*args, **kwargs), die()))
        stage.settle()

    assert is_killed(work)


MISHAPS = {"lost answer": losing("after"), "killed worker": kill_the_worker, "lost request": losing("before")}


def ask_for(stage, tool):
    origin, terms = Origin(channel=Channel.FORM), stage.scenario.expect[0].terms
    action = propose(
        member=stage.clerk, tool_name=tool.name, arguments=terms, idempotency_key="1", origin=origin
    ).action
    if action.state == "pending_approval":
        perform("approve", member=stage.owner, action_id=action.pk)
    return action


def test_each_takes_effect_once_or_only_without_a_key_is_held_for_a_person(simulator_url, clock, settings, subtests):
    settings.PUBLIC_URL = "https://no-webhooks.invalid"
    with httpx.Client(base_url=simulator_url, trust_env=False) as simulator:
        for tool in WRITE_TOOLS.values():
            for name, mishap in MISHAPS.items():
                if isinstance(tool, LocalTool) and mishap is not kill_the_worker:
                    continue  # It sends nothing that could be lost.
                with subtests.test(tool=tool.name, mishap=name), stage_for(scenario_of(tool), simulator) as stage:
                    check(stage, SimulatedAccount(simulator_url, stage.account.name), tool, mishap, clock)


def check(stage, account, tool, mishap, clock):
    action, before = ask_for(stage, tool), account.effects()

    mishap(stage, account, tool)
    for seconds in (12, 3, 9):
        clock.jump(seconds=seconds)
        stage.settle()

    action, effects = fresh(action.pk), account.effects()[len(before) :]
    history = list(entries(action.shop_id).filter(subject=str(action.pk)).values_list("type", flat=True))
    if isinstance(tool, LocalTool):
        assert (action.state, history.count("action.succeeded"), effects) == ("succeeded", 1, [])
        return
    assert "action.uncertain" in history
    if not Request(**action.dispatch.request).has_key:
        assert action.dispatch.sends == 1
        if action.waits_for_a_person:
            assert (action.state, len(effects)) == ("uncertain", int(mishap is not MISHAPS["lost request"]))
            return
    assert (action.state in {"succeeded", "submitted"}, len(effects)) == (True, 1), (action.state, action.notice)
