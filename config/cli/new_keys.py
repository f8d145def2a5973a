"""Keys for an installation whose roles share no disk."""

from pathlib import Path

import click

from config import keys


@click.command()
@click.option("--into", type=click.Path(file_okay=False, path_type=Path), help="Write a file for each key here.")
def generate(into: Path | None) -> None:
    """Make the keys of a new installation, and print them as variables, with the roles that hold each."""
    made = keys.generate()
    if into is None:
        for name, key in made.items():
            holders = ", ".join(role for role, held in keys.ROLE_KEYS.items() if name in held)
            click.echo(f"# {holders}\n{keys.variable(name)}={key.hex()}")
        return
    try:
        into.mkdir(mode=0o700, parents=True, exist_ok=True)
        if any(into.iterdir()):
            raise click.ClickException(f"{into} is not empty. Keys that are in use must not be replaced.")
        # The folder keeps others out. Each file is mounted alone into a container, whose user must read it.
        into.chmod(0o700)
        for name, key in made.items():
            (into / name).write_text(key.hex())
            (into / name).chmod(0o644)
    except OSError as error:
        raise click.ClickException(f"Cannot write to {into}: {error.strerror}.") from None
    click.echo(f"The keys are in {into}.")
