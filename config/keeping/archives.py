"""The backup file, whose format docs/backups.md promises. Nothing here needs Django."""

import gzip
import hashlib
import io
import json
import shutil
import tarfile
import zlib
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Literal, Self

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from config.keeping.files import CannotKeep, written

FORMAT, VERSION = "tillguard-backup", 1
DATABASE, SIMULATOR = "database", "simulator.sqlite3"
# Those of version 1. A release that adds a key has to make it when it restores a backup that lacks it.
KEY_FILES = [
    f"keys/{name}" for name in ("secret", "digest", "grant", "checkpoint", "seal", "grant_public", "seal_public")
]
_MANIFEST, _LONGEST_MANIFEST = "manifest.json", 1024 * 1024
_FAULTS = (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError)
_NOT_OURS = "This is not a Tillguard backup."
_DAMAGED = "This backup is damaged or cut short. Use another copy."


class Manifest(BaseModel, frozen=True):
    format: str = FORMAT
    version: int = Field(VERSION, ge=1, strict=True)
    release: str
    taken_at: AwareDatetime  # Just before the database was read, so that the gap is never too short.
    engine: Literal["sqlite", "postgresql"]
    migrations: list[str]
    files: dict[str, str] = {}  # The SHA-256 of each.

    def dated_back(self, *, to: datetime) -> Self:
        if to > self.taken_at:
            raise CannotKeep(f"The data cannot be newer than this backup, which is of {self.taken_at:%Y-%m-%dT%H:%MZ}.")
        return self.model_copy(update={"taken_at": to.astimezone(UTC)})


def too_new(release: object) -> CannotKeep:
    return CannotKeep(f"This backup is from a newer release of Tillguard ({release}). Upgrade first.")


def pack(manifest: Manifest, folder: Path, path: Path) -> None:
    names = [name for name in (*KEY_FILES, DATABASE, SIMULATOR) if (folder / name).exists()]
    listed = manifest.model_copy(update={"files": {name: _digest(folder / name) for name in names}})
    head = listed.model_dump_json(indent=2).encode()
    with written(path) as file, tarfile.open(fileobj=file, mode="w:gz", compresslevel=3) as archive:

        def add(name: str, content: IO[bytes], size: int) -> None:
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode, entry.mtime = size, 0o600, int(manifest.taken_at.timestamp())
            archive.addfile(entry, content)

        add(_MANIFEST, io.BytesIO(head), len(head))
        for name in names:
            with (folder / name).open("rb") as content:
                add(name, content, (folder / name).stat().st_size)


def unpack(path: Path, folder: Path) -> Manifest:
    """It returns only if every byte is as it was written."""
    manifest = None
    (folder / "keys").mkdir()
    try:
        with gzip.open(path) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
            for entry in archive:
                content = archive.extractfile(entry) if entry.isfile() else None
                if manifest is None:
                    manifest = _manifest(content if entry.name == _MANIFEST else None)
                elif content and entry.name in {*KEY_FILES, DATABASE, SIMULATOR}:
                    with (folder / entry.name).open("wb") as file:
                        shutil.copyfileobj(content, file)
                else:
                    raise CannotKeep(_DAMAGED)
            # Only at the very end does gzip check its sum, which covers the manifest too.
            while stream.read(1024 * 1024):
                pass
    except _FAULTS:
        raise CannotKeep(_DAMAGED if manifest else f"{_NOT_OURS[:-1]}, or its start is damaged.") from None
    if manifest is None:
        raise CannotKeep(_NOT_OURS)
    found = {str(file.relative_to(folder)): _digest(file) for file in folder.rglob("*") if file.is_file()}
    if found != manifest.files or not found.keys() >= {*KEY_FILES, DATABASE}:
        raise CannotKeep(_DAMAGED)
    return manifest


def _manifest(content: IO[bytes] | None) -> Manifest:
    try:
        fields = json.loads(content.read(_LONGEST_MANIFEST)) if content else None
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise CannotKeep(_NOT_OURS)
    if isinstance(fields.get("version"), int) and fields["version"] > VERSION:
        raise too_new(fields.get("release"))
    try:
        return Manifest.model_validate(fields)
    except ValidationError:
        raise CannotKeep(_DAMAGED) from None


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
