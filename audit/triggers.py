"""Database triggers that make the log append-only.

SQLite drops a table's triggers when a migration rebuilds it, so a migration that alters Entry must reinstall them.
"""

from django.db.backends.base.base import BaseDatabaseWrapper

_REFUSAL = "the audit log is append-only"
_SQLITE_EVENTS = {
    "update": "UPDATE ON audit_entry",
    "delete": "DELETE ON audit_entry",
    # INSERT OR REPLACE deletes the row in its way without firing a delete trigger.
    "replace": "INSERT ON audit_entry WHEN EXISTS "
    "(SELECT 1 FROM audit_entry WHERE id = NEW.id OR (shop_id = NEW.shop_id AND seq = NEW.seq))",
}
_INSTALL = {
    "sqlite": [
        f"CREATE TRIGGER audit_entry_no_{name} BEFORE {event} BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
        for name, event in _SQLITE_EVENTS.items()
    ],
    "postgresql": [
        "CREATE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{_REFUSAL}'; END $$",
        "CREATE TRIGGER audit_entry_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_entry "
        "FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse()",
    ],
}
_REMOVE = {
    "sqlite": [f"DROP TRIGGER IF EXISTS audit_entry_no_{name}" for name in _SQLITE_EVENTS],
    "postgresql": ["DROP FUNCTION IF EXISTS audit_refuse() CASCADE"],
}


def install(connection: BaseDatabaseWrapper) -> None:
    _execute(connection, _REMOVE[connection.vendor] + _INSTALL[connection.vendor])


def remove(connection: BaseDatabaseWrapper) -> None:
    _execute(connection, _REMOVE[connection.vendor])


def _execute(connection: BaseDatabaseWrapper, statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
