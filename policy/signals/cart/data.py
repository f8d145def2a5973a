"""Reads the word lists, which are TOML files beside the code."""

import tomllib
from importlib.resources import files
from typing import Any


def load(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("lists", f"{name}.toml").read_text(encoding="utf-8"))


def entries(text: str) -> list[str]:
    """A list written with commas or line breaks."""
    return [entry.strip() for entry in text.replace("\n", ",").split(",") if entry.strip()]
