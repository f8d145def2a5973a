"""The installation's secrets, and which role may hold each. Nothing here needs Django."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from nacl.public import PrivateKey

from audit.format import public_key_of

ROLE_KEYS = {
    "web": ("secret", "digest", "grant", "checkpoint", "seal_public"),
    "planner": ("secret", "digest"),
    "executor": ("secret", "digest", "grant_public", "seal"),
    "simulator": (),
}
# Secrets that the host supplies, and the one role that needs each.
_HOST_SECRETS = {
    "TILLGUARD_LLM_API_KEY": "planner",
    "OPENAI_API_KEY": "planner",
    "TILLGUARD_EMAIL_URL": "executor",
    "TILLGUARD_METRICS_TOKEN": "web",
    "TILLGUARD_DEMO_PASSCODE": "web",
}
_PUBLIC_HALVES: dict[str, Callable[[bytes], bytes]] = {
    "grant": public_key_of,
    "seal": lambda key: bytes(PrivateKey(key).public_key),
}
PRIVATE = ("secret", "digest", "grant", "checkpoint", "seal")
_NAMES = {name for names in ROLE_KEYS.values() for name in names}


class MissingKey(Exception):
    pass


def variable(name: str) -> str:
    return f"TILLGUARD_{name.upper()}_KEY"


def generate() -> dict[str, bytes]:
    return with_public_halves({name: secrets.token_bytes(32) for name in PRIVATE})


def with_public_halves(keys: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{name}_public": half(keys[name]) for name, half in _PUBLIC_HALVES.items() if name in keys} | dict(keys)


def ensure(data_dir: Path) -> None:
    """Make the data folder and, unless the host gives keys through the environment, a set of keys in it."""
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = data_dir / "keys"
    if folder.exists() or any(os.environ.get(variable(name)) for name in _NAMES):
        return
    draft = Path(tempfile.mkdtemp(dir=data_dir))
    for name, key in generate().items():
        (draft / name).touch(mode=0o600)
        (draft / name).write_text(key.hex())
    try:
        draft.rename(folder)
    except OSError:
        # Another role started at the same moment, and its set is the one that counts.
        shutil.rmtree(draft)


def load(role: str, data_dir: Path) -> dict[str, bytes]:
    return read(ROLE_KEYS[role], data_dir)


def read(names: Iterable[str], data_dir: Path) -> dict[str, bytes]:
    return {name: _read(name, data_dir / "keys" / name) for name in names}


def is_from_environment(name: str) -> bool:
    return bool(os.environ.get(variable(name)))


def environment_for(role: str, environment: Mapping[str, str]) -> dict[str, str]:
    """The environment without the secrets of other roles."""
    foreign = {variable(name) for name in _NAMES - set(ROLE_KEYS[role])}
    foreign |= {name for name, holder in _HOST_SECRETS.items() if holder != role}
    if role == "simulator":
        foreign |= {"DATABASE_URL"}
    told = {"TILLGUARD_ROLE": role} | ({"TILLGUARD_SENDS_MAIL": "1"} if environment.get("TILLGUARD_EMAIL_URL") else {})
    return {name: value for name, value in environment.items() if name not in foreign} | told


def _read(name: str, path: Path) -> bytes:
    try:
        key = bytes.fromhex(os.environ.get(variable(name)) or path.read_text())
    except (OSError, ValueError):
        key = b""
    if len(key) != 32:
        raise MissingKey(f"The {name} key is missing or damaged. Put 64 hex digits in {variable(name)} or in {path}.")
    return key
