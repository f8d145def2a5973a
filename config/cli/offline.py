"""The commands that need only a file."""

import os
import sys
import tempfile
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, BinaryIO
from zoneinfo import ZoneInfo

import click

from audit.verifier import Unsound, verify_export
from audit.verifier.faults import printable
from config.startup import start_django

if TYPE_CHECKING:
    from policy.language import Policy
    from policy.vocabulary import Vocabulary

_LONGEST_LINE = 2**24  # Far beyond any entry. It keeps a file with no line ends out of memory.


@click.group()
def policy() -> None:
    """Policy files."""


@policy.command()
@click.argument("file", type=click.File("rb"))
def check(file: BinaryIO) -> None:
    """Check a policy, and warn of rules that can never match. Exit 0 when it is valid, and 1 when not."""
    vocabulary = _vocabulary()
    from policy.analysis import unreachable_rules, wording

    compiled = _compiled(file, vocabulary)
    if compiled is None:
        sys.exit(1)
    for finding in unreachable_rules(compiled, vocabulary):
        click.echo(f"{file.name}:{finding.rule.line}: warning: {wording.warning(finding)}")
    click.echo(f"{file.name} is valid. Rules: {len(compiled.rules)}. Limits: {len(compiled.limits)}.")


def _zone(context: click.Context, parameter: click.Parameter, name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise click.BadParameter("Use a name such as Asia/Riyadh.") from None


@policy.command()
@click.argument("old", type=click.File("rb"))
@click.argument("new", type=click.File("rb"))
@click.option(
    "--time-zone", "zone", default="UTC", callback=_zone, help="The shop's, in which a day may have 25 hours."
)
def diff(old: BinaryIO, new: BinaryIO, zone: ZoneInfo) -> None:
    """Say what changes. Exit 0 when NEW is nowhere looser, 1 when it is or may be, and 2 when a file is not valid."""
    vocabulary = _vocabulary()
    from policy.analysis import compare, is_looser, wording

    before, after = _compiled(old, vocabulary), _compiled(new, vocabulary)
    if before is None or after is None:
        sys.exit(2)
    changes = compare(before, after, vocabulary, zone=zone)
    for change in changes:
        click.echo(f"{wording.heading(change.direction)}: {wording.sentence(change)}")
    if not changes:
        click.echo("Nothing changes: every request gets the same verdict.")
    sys.exit(1 if is_looser(changes) else 0)


def _vocabulary() -> "Vocabulary":
    # The catalogue needs Django, which needs keys; a check should leave no trace.
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(TILLGUARD_DATA_DIR=scratch, TILLGUARD_ROLE="web")
        start_django()
    from approvals.catalogue import VOCABULARY

    return VOCABULARY


def _compiled(file: BinaryIO, vocabulary: "Vocabulary") -> "Policy | None":
    from policy.compiler import compile_policy
    from policy.document import MAX_BYTES, InvalidPolicy, decode

    try:
        return compile_policy(decode(file.read(MAX_BYTES + 1)), vocabulary)
    except InvalidPolicy as error:
        for problem in error.problems:
            click.echo(f"{file.name}:{problem.line}: {problem.message}")
        return None


@click.group()
def audit() -> None:
    """Audit exports."""


@audit.command()
@click.argument("file", type=click.File("rb"))
@click.option(
    "--checkpoint",
    "checkpoints",
    type=click.File("rb"),
    multiple=True,
    help="One that you kept, or the mail it came in.",
)
def verify(file: BinaryIO, checkpoints: tuple[BinaryIO, ...]) -> None:
    """Check a JSON Lines export. Exit 0 when it is sound, and 1 when not."""
    lines = iter(partial(file.readline, _LONGEST_LINE), b"")
    try:
        walk = verify_export(lines, kept=[checkpoint.read(_LONGEST_LINE) for checkpoint in checkpoints])
    except Unsound as error:
        click.echo(f"Not sound at {error}." if error.seq else f"Not sound: {error}.")
        sys.exit(1)
    click.echo(f"Sound: {walk.size} entries of {printable(walk.shop)}, ending in {walk.head}.")
    for before, after in pairwise(walk.keys):
        click.echo(f"The key {printable(before)} signed a change to the key {printable(after)}.")
    for restore in walk.restores:
        click.echo(
            f"Entry {restore['seq']} is a restore: whatever happened between {printable(restore['backup_at'])} "
            f"and {printable(restore['at'])} is not in this log."
        )
    proven = max(walk.heads)
    if not checkpoints:
        click.echo(
            "With no kept checkpoint, this does not show that the host never rewrote or shortened the whole log, "
            "nor that the key which signed it is the shop's."
        )
    elif proven < walk.size:
        click.echo(f"Entries 1 to {proven} are as a kept checkpoint saw them. The later ones rest on the host's word.")
    else:
        click.echo("Every entry is as a kept checkpoint saw it.")
