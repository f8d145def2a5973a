"""The commands that are clients of a running server. Each imports its libraries only when it runs."""

import click

from config.cli.clients import actions, asking, example, serving_mcp

COMMANDS: list[click.Command] = [asking.ask, actions.actions, serving_mcp.mcp, example.example_agent]
