"""The commands that run until they are stopped."""

import logging
import sys
from collections.abc import Collection
from typing import Any

import click

from config.cli.options import data_dir
from config.keys import ROLE_KEYS
from config.processes.launching import Refused, launch
from config.processes.programs import LOOPBACK, Options
from config.processes.telling import CannotStart, tell

_PORT = click.IntRange(1, 65535)
_host = click.option(
    "--host", default=LOOPBACK, show_default=True, help="The address that the pages and API listen on."
)
_port = click.option("--port", type=_PORT, default=8000, show_default=True)
_simulator_port = click.option("--simulator-port", type=_PORT, default=8001, show_default=True)


@click.command()
@_host
@_port
@_simulator_port
@data_dir
def demo(**options: Any) -> None:
    """Run everything on this machine, with sample shops and no keys."""
    _launch(list(ROLE_KEYS), Options(demo=True, **options))


@click.command()
@_host
@_port
@_simulator_port
@data_dir
def serve(**options: Any) -> None:
    """Run everything, with no sample shops and no demo sign-in."""
    _launch(list(ROLE_KEYS), Options(**options))


@click.command()
@click.argument("role", type=click.Choice(list(ROLE_KEYS)))
@_host
@_port
@_simulator_port
@data_dir
def run(role: str, **options: Any) -> None:
    """Run one role. The simulator listens on --host too, so keep it to a private network."""
    _launch([role], Options(simulator_host=options["host"] if role == "simulator" else LOOPBACK, **options))


def _launch(roles: Collection[str], options: Options) -> None:
    try:
        launch(roles, options)
    except CannotStart as error:
        tell(str(error), level=logging.ERROR, role="supervisor")
        sys.exit(1)
    except Refused:
        sys.exit(1)
