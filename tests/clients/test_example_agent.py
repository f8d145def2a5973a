"""Where the example must not run. Its whole run is in tests/e2e/test_story.py."""

import pytest
from click.testing import CliRunner

from agent.api_client import BadSetup
from config.cli import main
from config.example_agent.hiring import tokens_for_a_run
from merchants.agents import agents
from merchants.tokens import token_with
from paypal_gateway.models import Connection, Environment


def test_with_no_demo_it_says_how_to_start_one(impostor, tmp_path):
    options = ["--port", str(impostor.server_port), "--data-dir", str(tmp_path)]
    result = CliRunner().invoke(main, ["example-agent", *options])

    assert result.exit_code == 5
    assert "Start `tillguard demo`" in result.stderr


def test_it_gets_tokens_only_in_the_sample_shop_on_the_simulator_and_they_end_with_it(candles):
    with pytest.raises(BadSetup, match="no sample shop"), tokens_for_a_run():
        pass

    owner = candles.owner.member.user
    owner.email = "owner@candles.example"
    owner.save()
    with tokens_for_a_run() as tokens:
        assert [token_with(token).member.role for token in tokens] == ["agent", "owner"]
    assert not any(map(token_with, tokens))
    assert token_with(candles.owner.token)

    with candles.scope():
        Connection.objects.update(environment=Environment.SANDBOX)
        with pytest.raises(BadSetup, match="only on the simulator"), tokens_for_a_run():
            pass
        assert [agent.member.is_active for agent in agents()] == [True]
