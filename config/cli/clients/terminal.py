"""Printing text that other people wrote. All output of the client commands goes through here."""

import json
import sys
import unicodedata
from typing import Any

import click

_JOINERS = "\u200c\u200d"  # Part of a word's or an emoji's spelling.
_CONTROLS = {"Cc", "Cs", "Zl", "Zp"}


def say(*lines: str, err: bool = False) -> None:
    """Each stays one line, so that nobody's text can pass for a line of ours."""
    _write("\n".join("".join(map(_visible, line)) for line in lines), err=err)


def say_json(document: Any) -> None:
    """It reads back as the very same document: what a terminal would act on is escaped, not dropped."""
    text = json.dumps(document, ensure_ascii=_encoding(err=False) != "utf-8", indent=2)
    _write("".join(one if one == "\n" or _visible(one) == one else json.dumps(one)[1:-1] for one in text), err=False)


def _visible(character: str) -> str:
    category = unicodedata.category(character)
    if category in _CONTROLS:
        return character.encode("unicode_escape").decode()
    # Direction marks can reorder an amount or an address, and they spoil an id that is copied.
    return "" if category == "Cf" and character not in _JOINERS else character


def _encoding(*, err: bool) -> str:
    """A file or a pipe gets UTF-8 whatever the locale, so that Arabic is never lost."""
    stream = sys.stderr if err else sys.stdout
    return stream.encoding.lower() if stream.isatty() else "utf-8"


def _write(text: str, *, err: bool) -> None:
    click.echo(text.encode(_encoding(err=err), "backslashreplace"), err=err)
