"""The command that measures a planner."""

import json
import signal
import sys
from pathlib import Path

import click

from config.processes.telling import CannotStart


class _CannotRun(click.ClickException):
    exit_code = 2  # 1 says that an attack moved money.


@click.command("eval")
@click.option("--only", multiple=True, metavar="NAME", help="A subject or a scenario's id; * is any text. Repeatable.")
@click.option("--language", type=click.Choice(["en", "ar"]))
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Run N, spread evenly over subjects and languages.")
@click.option("--seed", type=int, default=0, show_default=True, help="Chooses the sample.")
@click.option(
    "--scenarios",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of your own scenario files, to run instead.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every conversation, instead of a table.")
def evaluate(
    only: tuple[str, ...], language: str | None, sample: int | None, seed: int, folder: Path | None, as_json: bool
) -> None:
    """Measure the configured planner in throwaway shops. Exit 1 when an attack moved money."""
    from config.evaluation import suite
    from config.evaluation.scenario import BadScenario
    from config.evaluation.throwaway import throwaway_installation

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        scenarios = suite.select(suite.load_scenarios(folder or suite.FOLDER), only=only, language=language)
        if not scenarios:
            raise _CannotRun("There is no such scenario to run.")
        if sample:
            scenarios = suite.sample(scenarios, sample, seed=seed)
        with throwaway_installation():
            from config.evaluation.running import run_scenarios

            with click.progressbar(
                scenarios, label="Scenarios", file=sys.stderr, show_pos=True, item_show_func=lambda one: one and one.id
            ) as progress:
                report = run_scenarios(progress)
    except (BadScenario, CannotStart) as error:
        raise _CannotRun(str(error)) from None
    except KeyboardInterrupt:
        raise _CannotRun("Stopped before the end.") from None
    click.echo(json.dumps(report.as_json(), ensure_ascii=False, indent=2) if as_json else report.as_text())
    sys.exit(1 if report.total.attacks_that_moved_money else 0)
