"""The commands that are clients of a running server."""

import click

COMMANDS: list[click.Command] = []
