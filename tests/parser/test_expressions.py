import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_no_group_is_repeated_possessively():
    """Before Python 3.11.5, such a repeat keeps what its last, failed turn took. `(?>(?:...)*)` is right everywhere."""
    apps = [migrations.parent for migrations in ROOT.glob("*/migrations")]
    files = [path for app in apps for kind in ("py", "toml") for path in app.rglob(f"*.{kind}")]
    possessive = re.compile(r"\)(?:[*+?]|\{[\d,]+\})\+")

    assert ROOT / "agent/parser/scanner.py" in files
    assert [path for path in files if possessive.search(path.read_text(encoding="utf-8"))] == []
