"""What keeps an installation from running on a restore or a rotation that was cut short."""

from collections.abc import Mapping

from django.conf import settings
from django.db import connection

from audit.format import sha256
from audit.models import RetiredKey
from config.keeping.databases import UNFINISHED
from config.keeping.files import CannotKeep
from config.keys import variable


def require_ready(held: Mapping[str, bytes] | None = None) -> None:
    """For a role that starts. The database need not have been migrated."""
    tables = require_restored()
    if RetiredKey._meta.db_table not in tables:
        return
    for name, key in (held or settings.KEYS).items():
        if is_retired(key):
            raise CannotKeep(
                f"The {name} key has been rotated out. If `tillguard keys rotate` was cut short, run it again. "
                f"Otherwise put the new key in {variable(name)}, or in its file."
            )


def require_restored() -> list[str]:
    """Returns the database's tables."""
    tables = connection.introspection.table_names()
    if UNFINISHED in tables:
        raise CannotKeep("A restore was cut short before it had frozen the shops. Run `tillguard restore` again.")
    return tables


def is_retired(key: bytes) -> bool:
    return RetiredKey.objects.filter(digest=sha256(key)).exists()
