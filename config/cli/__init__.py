"""The `tillguard` command."""

import click

from config.cli import clients, doctor, evaluating, keeping, offline, people, records, servers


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
        doctor.doctor,
        people.people,
        *clients.COMMANDS,
        *keeping.COMMANDS,
    ]
)
@click.version_option(package_name="tillguard")
def main() -> None:
    """A guarded PayPal back office for small shops."""
