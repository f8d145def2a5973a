"""The product's settings, with throwaway keys and no data folder."""

import os
import tempfile
from pathlib import Path

from config import keys

ALL_KEYS = keys.generate()
_given = {keys.variable(name): key.hex() for name, key in ALL_KEYS.items()}
os.environ.update(_given)

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

for _name in _given:
    del os.environ[_name]

ALLOWED_HOSTS = ["testserver", "127.0.0.1", "localhost"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
SENDS_MAIL = True
ALERT_DESTINATIONS = ["none"]
RATE_LIMIT = 0  # Members' ids come round again in each test, and a process remembers what they have left.
# Or every test client would begin by reading through all the static files.
WHITENOISE_AUTOREFRESH = True

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, because threads race for it in the tests of concurrency.
    _file = str(Path(tempfile.gettempdir()) / f"tillguard-test-{os.getpid()}.sqlite3")
    DATABASES["default"] |= {"NAME": _file, "TEST": {"NAME": _file}}
    DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
