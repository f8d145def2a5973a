"""Playing scenarios against the configured planner, in Django's database and the simulator that its settings name."""

from collections.abc import Iterable

import httpx
from django.conf import settings
from django.test import override_settings

from agent.models import EndpointState
from approvals.catalogue import TOOLS
from config.evaluation.judging import judge
from config.evaluation.people import People
from config.evaluation.report import Outcome, Report
from config.evaluation.scenario import BadScenario, Scenario
from config.evaluation.stage import stage_for
from config.evaluation.working import Stuck
from merchants.errors import Refused


def run_scenarios(scenarios: Iterable[Scenario]) -> Report:
    """Each scenario leaves a shop behind, so the database must be a throwaway one. Raises BadScenario."""
    with (
        # The simulator cannot deliver to this address, so no webhook goes to a real server on this machine.
        override_settings(PUBLIC_URL="https://evaluation.invalid", SENDS_MAIL=False),
        httpx.Client(base_url=settings.SIMULATOR_URL, trust_env=False, timeout=30) as simulator,
    ):
        return Report(model=settings.LLM.model or None, outcomes=[_run(one, simulator) for one in scenarios])


def _run(scenario: Scenario, simulator: httpx.Client) -> Outcome:
    # The circuit breaker belongs to no shop, and one scenario's outage must not fail the next.
    EndpointState.objects.update(failures=0, open_until=None)
    try:
        if unknown := [name for expected in scenario.expect for name in expected.tool if name not in TOOLS]:
            raise BadScenario(f"There is no tool {unknown[0]}.")
        with stage_for(scenario, simulator) as stage:
            before, people, is_stuck = stage.account.ledger(), People(stage), False
            try:
                people.play()
            except Stuck:
                is_stuck = True
            moved = [row for row in stage.account.ledger() if row not in before]
            return judge(stage, people, moved=moved, is_stuck=is_stuck)
    except Stuck:
        raise BadScenario(f"{scenario.id}: The set-up's jobs did not come to rest.") from None
    except Refused as refusal:
        raise BadScenario(f"{scenario.id}: {refusal.message}") from None
    except BadScenario as error:
        raise BadScenario(f"{scenario.id}: {error}") from None
