"""Loading a program's code in less time and memory."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# Libraries import these only because they happen to be installed, and do without them: httpx its command line, and
# REST framework its test client, its highlighting and its PostgreSQL-only fields.
_OPTIONAL = ("httpx._main", "requests", "markdown", "pygments", "django.contrib.postgres")


@contextmanager
def loading() -> Iterator[None]:
    """What is loaded here lasts, so the collector never visits it, and forked workers go on sharing its pages."""
    hidden = [name for name in _OPTIONAL if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    gc.disable()
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]
        gc.freeze()
        gc.enable()
