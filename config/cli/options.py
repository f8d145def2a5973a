from pathlib import Path

import click

from config import paths

data_dir = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    default=paths.data_dir,
    callback=lambda context, parameter, path: path.expanduser().resolve(),
    help="Where the keys and the SQLite database live. Default: TILLGUARD_DATA_DIR, or your user data folder.",
)
