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
def written(path: Path, *, mode: int = 0o600) -> Iterator[IO[bytes]]:
    """The file appears only once it is whole."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name[:100]}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
        Path(draft).chmod(mode)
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
    path = data_dir / "keys" / name
    path.parent.mkdir(mode=0o700, exist_ok=True)
    # Whoever could read the old key, such as a container's user, must be able to read the new one.
    with written(path, mode=path.stat().st_mode & 0o777 if path.exists() else 0o600) as file:
        file.write(key.hex().encode())


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
