"""The host's commands on people."""

import click

COMMANDS: list[click.Command] = []
