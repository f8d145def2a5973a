"""The commands that need only a file."""

import os
import sys
import tempfile
from typing import BinaryIO

import click

from audit.verifier import Unsound, verify_export
from config.startup import start_django


@click.group()
def policy() -> None:
    """Policy files."""


@policy.command()
@click.argument("file", type=click.File("rb"))
def check(file: BinaryIO) -> None:
    """Check a policy. Exit 0 when it is valid, and 1 when not."""
    # The catalogue needs Django, which needs keys; a check should leave no trace.
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(TILLGUARD_DATA_DIR=scratch, TILLGUARD_ROLE="web")
        start_django()
    from approvals.catalogue import VOCABULARY
    from policy.compiler import compile_policy
    from policy.document import MAX_CHARACTERS, InvalidPolicy, decode

    try:
        compiled = compile_policy(decode(file.read(4 * MAX_CHARACTERS + 8)), VOCABULARY)
    except InvalidPolicy as error:
        for problem in error.problems:
            click.echo(f"{file.name}:{problem.line}: {problem.message}")
        sys.exit(1)
    click.echo(f"{file.name} is valid. Rules: {len(compiled.rules)}. Limits: {len(compiled.limits)}.")


@click.group()
def audit() -> None:
    """Audit exports."""


@audit.command()
@click.argument("file", type=click.File("rb"))
@click.option("--checkpoint", "checkpoints", type=click.File("rb"), multiple=True, help="One that you kept earlier.")
def verify(file: BinaryIO, checkpoints: tuple[BinaryIO, ...]) -> None:
    """Check a JSON Lines export. Exit 0 when it is sound, and 1 when not."""
    try:
        walk = verify_export(file, kept=[checkpoint.read() for checkpoint in checkpoints])
    except Unsound as error:
        click.echo(f"Not sound at {error}.")
        sys.exit(1)
    click.echo(f"Sound: {walk.size} entries of {walk.shop}, ending in {walk.head}.")
    if not checkpoints:
        click.echo(
            "With no kept checkpoint, this does not show that the host never rewrote or shortened the whole log."
        )
