"""Checking an installation."""

import click

COMMANDS: list[click.Command] = []
