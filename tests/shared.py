"""Reference files that belong to other people, and so live beside the checkout."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def shared_path(name):
    path = SHARED / name
    if not path.exists():
        pytest.skip(f"needs ../shared/{name}, reference data that is not part of this repository")
    return path
