import csv
import hashlib
import io
import json
from contextlib import suppress

import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from django.db import IntegrityError, connection, transaction

from approvals.catalogue.arguments import Arguments, personal
from audit import chain, triggers
from audit.models import Entry, PersonalText
from audit.verifier import Unsound, verify_export
from tests.audit.conftest import REASON
from tests.factories import SETUP
from tests.stored_chain import verify_chain


def download(person, name):
    response = person.get(f"audit/{name}")
    assert response.status_code == 200
    return response.getvalue()


def table(person):
    return list(csv.DictReader(io.StringIO(download(person, "export.csv").decode("utf-8-sig"), newline="")))


def test_the_export_is_as_the_contract_says(export):
    *lines, last = export.splitlines()
    previous = "0" * 64
    for seq, line in enumerate(lines, 1):
        entry = json.loads(line)
        assert rfc8785.dumps(entry) == line
        assert (entry["seq"], entry["prev"], entry["shop"]) == (seq, previous, "candles")
        assert {"at", "type", "actor", "data"} < entry.keys()
        previous = hashlib.sha256(line).hexdigest()

    checkpoint = json.loads(last)["checkpoint"]
    signature = bytes.fromhex(checkpoint.pop("signature"))
    Ed25519PublicKey.from_public_bytes(bytes.fromhex(checkpoint["public_key"])).verify(
        signature, rfc8785.dumps(checkpoint)
    )
    assert (checkpoint["shop"], checkpoint["size"], checkpoint["head"]) == ("candles", len(lines), previous)
    assert json.loads(lines[-1])["type"] == "log.exported"


def test_the_chain_holds_digests_and_the_csv_holds_the_words(candles, export):
    proposed = next(row for row in table(candles.owner) if row["type"] == "action.proposed")

    assert not any(text.encode() in export for text in ("Joan", "Test clerk", "candles.example"))
    assert (proposed["actor"], proposed["amount"], proposed["reason"]) == ("Test clerk", "120.00", REASON)
    assert proposed["at"].startswith("2027-01-12 12:00")


def test_text_that_is_erased_or_altered_is_not_shown_and_the_chain_still_verifies(candles, export):
    PersonalText.objects.filter(text=REASON).delete()
    PersonalText.objects.filter(text="Test manager").update(text="Somebody else")

    assert candles.log("action.proposed")[0].data["arguments"]["reason"] is None
    assert candles.log("action.approved")[0].actor["name"] is None
    assert verify_chain("candles").size == len(candles.log())


@pytest.mark.parametrize("reason", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "\u200f=1", "＝1"])
def test_no_cell_is_a_formula(candles, reason):
    candles.clerk.refund(candles.sale(), "120.00", reason=reason)

    assert [row["reason"] for row in table(candles.owner) if row["reason"]] == [f"'{reason}"]


def test_each_shop_has_its_own_chain(candles, souq, export):
    theirs = download(souq.owner, "export.jsonl")

    assert (verify_export(theirs.splitlines()).shop, b"action." in theirs) == ("souq", False)


def test_a_long_log_is_exported_whole(candles, monkeypatch):
    monkeypatch.setattr("audit.selectors._BATCH", 4)

    assert verify_export(download(candles.owner, "export.jsonl").splitlines()).size == len(candles.log()) > 8
    assert len(table(candles.owner)) == len(candles.log())


def test_an_entry_goes_with_its_transaction(candles):
    size = len(candles.log())
    with suppress(ZeroDivisionError), chain.locked("candles"):
        chain.record("candles", "test.lost", actor=SETUP)
        raise ZeroDivisionError
    chain.record("candles", "test.kept", actor=SETUP)

    assert (verify_chain("candles").size, candles.log()[-1].type) == (size + 1, "test.kept")


def test_raw_sql_cannot_change_or_remove_an_entry(candles):
    rest = ", ".join(field.column for field in Entry._meta.fields if not field.primary_key)
    again = f"INTO audit_entry ({rest}) SELECT {rest} FROM audit_entry WHERE seq = 2"
    own = {
        "sqlite": ["INSERT OR REPLACE INTO audit_entry SELECT * FROM audit_entry WHERE seq = 2", f"REPLACE {again}"],
        "postgresql": ["SET CONSTRAINTS ALL IMMEDIATE; TRUNCATE audit_entry CASCADE"],
    }
    for statement in (
        "UPDATE audit_entry SET line = ''",
        "UPDATE audit_entry SET person = ''",
        "DELETE FROM audit_entry",
        f"INSERT {again} ON CONFLICT (shop_id, seq) DO UPDATE SET line = ''",
        *own[connection.vendor],
    ):
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(statement)


def test_with_the_triggers_dropped_an_edit_is_named(candles, export):
    triggers.remove(connection)
    entry = Entry.objects.get(type="action.proposed")
    Entry.objects.filter(pk=entry.pk).update(line=entry.line.replace("120.00", "12.00"))

    with pytest.raises(Unsound, match=f"entry {entry.seq}:"):
        verify_chain("candles")


def test_personal_fields_are_masked_at_any_depth():
    class Item(Arguments):
        recipient: str = personal("Who is paid.", max_length=100)

    class Batch(Arguments):
        items: list[Item]

    assert Batch.read({"items": [{"recipient": "a@example.com"}]}).for_the_log() == {
        "items": [{"recipient": chain.Personal("a@example.com")}]
    }


def test_an_entry_undone_inside_the_lock_cannot_leave_a_gap_in_the_chain(candles):
    def undo_one_and_write_another():
        with chain.locked("candles"):
            with transaction.atomic():
                chain.record("candles", "shop.frozen", actor=SETUP)
                transaction.set_rollback(True)
            chain.record("candles", "shop.frozen", actor=SETUP)

    with pytest.raises(RuntimeError, match="savepoint"):
        undo_one_and_write_another()

    assert candles.log("shop.frozen") == []
