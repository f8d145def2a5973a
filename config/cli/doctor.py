"""Checking an installation."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

import click

from config.checkups.findings import Finding, Verdict
from config.cli.installation import installation
from config.cli.options import data_dir
from config.model_settings import BadSetting, ModelSettings


@click.command()
@data_dir
@click.option("--mail-to", metavar="ADDRESS", help="Also send a test message.")
@click.option("--sandbox", is_flag=True, help="Also take a 0.01 USD payout through the guard. Never on live PayPal.")
@click.option("--shop", metavar="SLUG", help="The shop that pays it, if there are several.")
@click.option("--user", metavar="EMAIL", help="The owner who asks for it. Default: the first.")
@click.option("--to", metavar="ADDRESS", help="The personal sandbox account that gets it.")
@click.option("--wait", type=click.IntRange(0), default=600, show_default=True, help="Seconds to wait for its end.")
def doctor(
    data_dir: Path, mail_to: str | None, sandbox: bool, shop: str | None, user: str | None, to: str | None, wait: int
) -> None:
    """Check the settings, keys, database, workers, mail, model and each connection. Exit 1 if any fails."""
    if not sandbox and (shop or user or to):
        raise click.UsageError("--shop, --user and --to go with --sandbox.")
    if not all(given.isprintable() for given in (mail_to, shop, user, to) if given):
        raise click.UsageError("An option holds a character that is not text.")
    try:
        ModelSettings.read(os.environ)
        with installation(data_dir):
            from config.checkups.installation import check_everything
            from config.checkups.payout import pay_a_cent

            failed = _report(check_everything(mail_to=mail_to))
            # A fault of the mail, the model or another shop is no reason to leave the payout untried.
            if sandbox and any(topic.startswith(("database", "workers", "keys")) for topic in failed):
                _report([Finding(Verdict.FAIL, "test payout", "Not tried.", "Mend the faults above first.")])
            elif sandbox:
                failed += _report(pay_a_cent(slug=shop, owner=user, to=to, wait=wait))
    except (BadSetting, ValueError) as error:
        failed = _report([Finding(Verdict.FAIL, "settings", str(error), "Check the TILLGUARD_ variables.")])
    except click.ClickException as error:
        failed = _report([Finding(Verdict.FAIL, "installation", error.message)])
    sys.exit(1 if failed else 0)


def _report(findings: Iterable[Finding]) -> list[str]:
    """Returns the topics that failed."""
    failed = []
    for finding in findings:
        click.echo(finding)
        if finding.verdict == Verdict.FAIL:
            failed.append(finding.topic)
    return failed
