"""The backup file, and a restore that cannot or does not finish."""

import gzip
import hashlib
import io
import json
import tarfile

import pytest
from django.core.management import call_command
from django.db import connection, connections

from config import keys
from config.keeping import restoring
from config.keeping.archives import unpack
from config.keeping.files import CannotKeep, write_key
from config.keeping.readiness import require_ready
from tests.backups.hosting import is_frozen
from tests.settings import ALL_KEYS


def packed(contents):
    made = io.BytesIO()
    with tarfile.open(fileobj=made, mode="w:gz", compresslevel=1) as archive:
        for name, content in contents.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return made.getvalue()


def repacked(path, manifest=(), files=()):
    with tarfile.open(path) as original:
        contents = {entry.name: original.extractfile(entry).read() for entry in original} | dict(files)
    changed = json.loads(contents["manifest.json"]) | dict(manifest)
    return packed(contents | {"manifest.json": json.dumps(changed).encode()})


def test_version_1_of_the_format_opens(tmp_path):
    """People keep these files for years. Spelt out here, it must never be edited to suit the code."""
    names = ["secret", "digest", "grant", "checkpoint", "seal", "grant_public", "seal_public"]
    files = {f"keys/{name}": b"ab" * 32 for name in names} | {"database": b"rows", "simulator.sqlite3": b"ledger"}
    manifest = {
        "format": "tillguard-backup",
        "version": 1,
        "release": "1.0.0",
        "taken_at": "2027-01-31T09:00:00Z",
        "engine": "sqlite",
        "migrations": ["audit.0001_initial"],
        "files": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
    }
    (tmp_path / "file").write_bytes(packed({"manifest.json": json.dumps(manifest).encode()} | files))
    (folder := tmp_path / "unpacked").mkdir()

    assert unpack(tmp_path / "file", folder).model_dump(mode="json").items() >= manifest.items()
    assert {name: (folder / name).read_bytes() for name in files} == files


def test_a_restore_that_is_refused_says_why_and_changes_nothing(candles, host, tmp_path):
    assert "holds the keys" in host.backs_up()
    assert host.file.stat().st_mode & 0o777 == 0o600
    assert "exists" in host.tries("backup", host.file).output
    good, bad, log = host.file.read_bytes(), tmp_path / "bad", candles.log()
    middle, other = len(good) // 2, "sqlite" if connection.vendor == "postgresql" else "postgresql"

    for content, problem in [
        (b"", "not a Tillguard backup"),
        (b"name,amount\n", "not a Tillguard backup"),
        (gzip.compress(b"name,amount\n" * 99), "not a Tillguard backup"),
        (good[:middle], "cut short"),
        (good[:-3], "cut short"),
        (good[:middle] + bytes(64) + good[middle + 64 :], "damaged"),
        (repacked(host.file, files={"keys/seal": b"0" * 64}), "damaged"),
        (repacked(host.file, files={"notes.txt": b""}), "damaged"),
        (repacked(host.file, {"version": 2, "release": "9.0"}), "newer release of Tillguard (9.0)"),
        (repacked(host.file, {"migrations": ["audit.9999_later"]}), "newer release"),
        (repacked(host.file, {"engine": other}), "DATABASE_URL"),
        (repacked(host.file, {"taken_at": "2099-01-01T00:00:00Z"}), "clock"),
    ]:
        bad.write_bytes(content)
        result = host.tries("restore", bad, "--yes")
        assert (result.exit_code, problem in result.output) == (1, True), result.output
    declined = host.tries("restore", host.file, typed="n\n")
    assert (declined.exit_code, "another installation" in declined.output) == (1, False)
    assert "cannot be newer" in host.tries("restore", host.file, "--yes", "--as-of", "2099-01-01T00:00Z").output
    assert "TILLGUARD_SEAL_KEY" in host.tries("restore", host.file, "--yes", TILLGUARD_SEAL_KEY="1" * 64).output
    running = connections.create_connection("default")
    with running.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM merchants_shop")
        cursor.fetchall()
    assert "is running" in host.tries("restore", host.file, "--yes").output
    host.backs_up()
    running.close()

    assert (candles.log(), host.keys) == (log, ALL_KEYS)
    assert sorted(path.name for path in host.data_dir.iterdir()) == ["keys", "tillguard.sqlite3"]


def test_an_older_backup_is_migrated_and_nothing_starts_until_its_shops_are_frozen(candles, host, monkeypatch):
    call_command("migrate", "sessions", "zero", verbosity=0)
    host.backs_up()
    call_command("migrate", "sessions", verbosity=0)
    for name, key in (others := keys.generate()).items():
        write_key(name, key, host.data_dir)
    assert "another installation" in host.tries("restore", host.file, typed="n\n").output

    with monkeypatch.context() as patch:
        patch.setattr(restoring, "begin_recovery", lambda **_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            host.restores()
    with pytest.raises(CannotKeep, match="restore was cut short"):
        require_ready()
    assert "cut short" in host.tries("backup", host.file, "--overwrite").output
    (kept,) = (host.file.parent if connection.vendor == "postgresql" else host.data_dir).glob("replaced-*")
    assert keys.read(others, kept) == others
    assert len(list(kept.glob("tillguard*"))) == 1

    assert candles.owner.member.user.email in host.restores()
    require_ready()
    assert is_frozen(candles)
    assert host.keys == ALL_KEYS
    assert candles.owner.browser().get("/s/candles/freeze/restore").status_code == 200
