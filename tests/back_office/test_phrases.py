import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
START = "import sys, django; django.setup(); import config.urls; print(*sys.modules)"


def test_a_process_that_has_just_started_knows_every_phrase():
    """One that only a job's module declares is stored by that job, and crashes the first page or mail to show it."""
    started = subprocess.run([sys.executable, "-c", START], cwd=ROOT, capture_output=True, text=True, check=True)

    sources = (path for app in ROOT.glob("*/__init__.py") for path in app.parent.rglob("*.py"))
    declaring = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for path in sources
        if re.search(r"^\w+ = phrase\(", path.read_text(encoding="utf-8"), re.MULTILINE)
    }
    assert "approvals.phrases" in declaring
    assert declaring - set(started.stdout.split()) == set()
