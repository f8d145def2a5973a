"""The commands that run until they are stopped."""

from collections.abc import Collection
from typing import Any

import click

from config.cli.options import data_dir
from config.keys import ROLE_KEYS
from config.processes.launching import CannotStart, launch
from config.processes.programs import LOOPBACK, Options

_PORT = click.IntRange(1, 65535)
_host = click.option(
    "--host", default=LOOPBACK, show_default=True, help="The address that the pages and API listen on."
)
_port = click.option("--port", type=_PORT, default=8000, show_default=True)
_simulator_port = click.option("--simulator-port", type=_PORT, default=8001, show_default=True)


@click.command()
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
    """Run one role."""
    _launch([role], Options(**options))


def _launch(roles: Collection[str], options: Options) -> None:
    try:
        launch(roles, options)
    except CannotStart as error:
        raise click.ClickException(str(error)) from None
