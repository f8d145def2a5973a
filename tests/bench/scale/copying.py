"""A long history, made by copying the rows that the product wrote in one hour, each time under new ids and times.

The log is chained anew, so it verifies. A copy keeps its original's terms hash and seal, which nothing reads once an
action has ended.
"""

import re
from contextlib import contextmanager
from dataclasses import fields
from datetime import datetime
from hashlib import sha256
from uuid import UUID

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection

from audit.models import Entry, Head, PersonalText
from merchants.tenancy import ShopOwned
from paypal_gateway.models import Payment, SearchTerm
from paypal_gateway.search.terms import terms_of
from tests.bench.scale.trading import ENTRIES_AN_HOUR, SALES_AN_HOUR, Sale, sale

_PREVIOUS = "<previous hash>"
_VARYING = (
    r'(?P<hour>\d{4}-\d\d-\d\d[ T]\d\d)(?=:)|(?<="seq":)(?P<seq>\d+)|(?<="prev":")(?P<previous>[0-9a-f]{64})'
    r"|(?P<uuid>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})|(?P<invoice>RUN.?1\b|run.?1\b)"
)
_PAYPAL_IDS = ("paypal_id", "order_id", "event_id")
_OF_A_SALE = {field.name for field in fields(Sale)}
_MODELS = [Entry, PersonalText, *(m for m in apps.get_models() if issubclass(m, ShopOwned) and m is not SearchTerm)]


def keys_of_rows():
    return {model: set(model._base_manager.values_list("pk", flat=True)) for model in _MODELS}


class Stencil:
    """The rows added since `before`, as text for COPY, with a slot wherever copies differ."""

    def __init__(self, before, *, hour):
        self._hour, self._slots = hour, {}
        self._keys = {model: new for model, keys in keys_of_rows().items() if (new := keys - before[model])}
        tables = {model: _read(model, keys) for model, keys in self._keys.items()}
        ids = {row.get(name) for rows in tables.values() for row in rows for name in _PAYPAL_IDS} - {None, ""}
        self._varying = re.compile(f"{_VARYING}|(?P<id>{'|'.join(sorted(ids, key=len, reverse=True))})")
        self._tables = {model: self._cut(model, rows) for model, rows in tables.items()}

    def copy_into(self, hours):
        """The hours are oldest first. Those of a shorter history are the same as the last of a longer one."""
        with _unchecked([*self._tables, SearchTerm]):
            for model, (text, slots) in self._tables.items():
                copies = (
                    text.format(*(self._fill(*slot, count, len(hours) - count, hour) for slot in slots))
                    for count, hour in enumerate(hours, 1)
                )
                _write(model, _chained(copies) if model is Entry else copies)
            _file_payments(after=max(self._keys[Payment]))

    def _cut(self, model, rows):
        self._slots = {}
        lines = [
            "\t".join(self._cell(field, row[field.column], number) for field in model._meta.concrete_fields) + "\n"
            for number, row in enumerate(rows)
        ]
        return "".join(lines), list(self._slots)

    def _cell(self, field, value, row_number):
        keys = self._keys.get(field.model if field.primary_key else field.related_model, ())
        if value.isdecimal() and int(value) in keys:
            return self._slot("number", (int(value), max(keys) - min(keys) + 1))
        if field.name in {"seq", "moved_seq"}:
            return self._slot("seq", value)
        if field.model is Payment and field.name in _OF_A_SALE:
            return self._slot("sale", (row_number, field.name))
        text = value.replace("{", "{{").replace("}", "}}")
        # A personal text has to fit its digest.
        return text if field.model is PersonalText else self._varying.sub(lambda m: self._slot(m.lastgroup, m[0]), text)

    def _slot(self, kind, original):
        return f"{{{self._slots.setdefault((kind, original), len(self._slots))}}}"

    def _fill(self, kind, original, count, age, hour):
        match kind:
            case "number":
                return original[0] + count * original[1]
            case "seq":
                return int(original) + count * ENTRIES_AN_HOUR
            case "previous":
                return _PREVIOUS
            case "hour":
                moved = datetime.fromisoformat(original) + (hour - self._hour)
                return moved.isoformat(sep=original[10], timespec="hours")
            case "sale":
                return getattr(sale(age * SALES_AN_HOUR + original[0]), original[1])
            case "invoice":
                return f"{original}{age:05}"
        digits = sha256(f"{age}{original}".encode()).hexdigest()
        return UUID(digits[:32]) if kind == "uuid" else digits[: len(original)].upper()


def _read(model, keys):
    columns = [field.column for field in model._meta.concrete_fields]
    query = f"SELECT {_columns(model)} FROM {model._meta.db_table} WHERE {model._meta.pk.column} = ANY(%s) ORDER BY 1"
    with connection.cursor() as cursor, cursor.copy(f"COPY ({query}) TO STDOUT", [list(keys)]) as rows:
        return [dict(zip(columns, bytes(row).decode()[:-1].split("\t"), strict=True)) for row in rows]


def _write(model, texts):
    with (
        connection.cursor() as cursor,
        cursor.copy(f"COPY {model._meta.db_table} ({_columns(model)}) FROM STDIN") as to,
    ):
        for text in texts:
            to.write(text)


def _columns(model):
    return ", ".join(f'"{field.column}"' for field in model._meta.concrete_fields)


def _chained(copies):
    """The head is read before COPY takes the connection, and `_unchecked` moves it afterwards."""

    def chain(head):
        for text in copies:
            rows = []
            for row in text[:-1].split("\n"):
                rows.append(row.replace(_PREVIOUS, head))
                head = sha256(rows[-1].rpartition("\t")[2].replace("\\\\", "\\").encode()).hexdigest()
            yield "\n".join(rows) + "\n"

    return chain(Head.objects.get().hash)


def _file_payments(*, after):
    payments = list(Payment._base_manager.filter(pk__gt=after).order_by("pk"))
    statement = f"COPY {SearchTerm._meta.db_table} (shop_id, payment_id, paid_at, key, spelling) FROM STDIN"
    with connection.cursor() as cursor, cursor.copy(statement) as to:
        for payment in payments:
            for term in terms_of(payment):
                to.write_row((payment.shop_id, payment.pk, payment.created_at, *term))


@contextmanager
def _unchecked(models):
    """Rows go in fastest without their indexes and foreign keys."""
    with connection.cursor() as cursor:
        cursor.execute("SET session_replication_role = replica; SET maintenance_work_mem = '256MB'")
        cursor.execute(
            "SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index "
            "WHERE NOT indisunique AND indrelid::regclass::text = ANY(%s)",
            [[model._meta.db_table for model in models]],
        )
        indexes = dict(cursor.fetchall())
        cursor.execute(f"DROP INDEX {', '.join(indexes)}")
        yield
        last = Entry.objects.latest("pk")
        Head.objects.update(size=last.seq, hash=sha256(last.line.encode()).hexdigest())
        for statement in (*indexes.values(), *connection.ops.sequence_reset_sql(no_style(), models)):
            cursor.execute(statement)
        cursor.execute("RESET ALL")
        cursor.execute("VACUUM ANALYZE")
