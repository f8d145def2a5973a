"""The `tillguard` command."""

import click

from config.cli import evaluating, offline, records, servers


@click.group(
    commands=[
        servers.demo,
        servers.serve,
        servers.run,
        records.token,
        records.reconcile,
        offline.policy,
        offline.audit,
        evaluating.evaluate,
    ]
)
@click.version_option(package_name="tillguard")
def main() -> None:
    """A guarded PayPal back office for small shops."""
