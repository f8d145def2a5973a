"""`tillguard example-agent`."""

from pathlib import Path

import click

from config.cli.clients.outcomes import reporting_errors
from config.cli.clients.terminal import say
from config.cli.installation import installation
from config.cli.options import data_dir
from config.processes.programs import LOOPBACK, answers


@click.command("example-agent")
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True, help="The demo's.")
@data_dir
def example_agent(port: int, data_dir: Path) -> None:
    """Watch an agent shop in the running demo. Give it the demo's --port and --data-dir."""
    from agent.api_client import Api, BadSetup, BadToken, NoAnswer, Server
    from config.example_agent.buyer import Buyer
    from config.example_agent.owner import Owner
    from config.example_agent.story import Story, WentOtherwise

    server = Server(f"http://{LOOPBACK}:{port}")
    with reporting_errors():
        if not answers(LOOPBACK, port, "/readyz"):
            raise NoAnswer("unreachable", f"No demo is ready at {server.url}. Start `tillguard demo`, or give --port.")
        with installation(data_dir):
            from config.example_agent.hiring import tokens_for_a_run

            with tokens_for_a_run() as (agents, owners):
                say("The candle shop has a new agent, Example buyer, under the buyer's mandate. PayPal is simulated.")
                try:
                    Story(buyer=Buyer(Api(server, agents)), owner=Owner(Api(server, owners)), say=say).play()
                except BadToken:
                    raise BadSetup("other_demo", f"{server.url} has other data. Give its --data-dir.") from None
                except WentOtherwise as error:
                    raise click.ClickException(str(error)) from None
    say("", f"The printer still waits. Sign in as the manager to decide on it: {server.url}/s/candles/approvals")
