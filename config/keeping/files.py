"""Writing secrets to disk so that a crash leaves the old file or the new one. Nothing here needs Django."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from config import keys


class CannotKeep(Exception):
    """Its text is for the host, and says what to do."""


@contextmanager
def written(path: Path) -> Iterator[IO[bytes]]:
    """The file is its owner's alone, and appears only once it is whole."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name[:100]}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
        put_in_place(Path(draft), path)
    finally:
        Path(draft).unlink(missing_ok=True)


def put_in_place(draft: Path, path: Path) -> None:
    _sync(draft)
    draft.replace(path)
    _sync(path.parent)


def is_the_hosts(name: str, data_dir: Path) -> bool:
    """Whether only the host can change this key: it comes from the environment, or is mounted read-only."""
    path = data_dir / "keys" / name
    return keys.is_from_environment(name) or (path.exists() and not os.access(path, os.W_OK))


def write_key(name: str, key: bytes, data_dir: Path) -> None:
    (data_dir / "keys").mkdir(mode=0o700, exist_ok=True)
    with written(data_dir / "keys" / name) as file:
        file.write(key.hex().encode())


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
