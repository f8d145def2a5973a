import io
import json
import random
import re
import runpy
import tracemalloc
from contextlib import nullcontext
from email.message import EmailMessage
from pathlib import Path

import pytest
from click.testing import CliRunner
from django.utils import timezone

from audit import chain
from audit.checkpoints import signed_head
from audit.format import GENESIS, KEY_CHANGED, canonical, public_key_of, sha256, sign
from audit.keys import NotTheCurrentKey, record_key_change
from audit.restores import record_restore
from audit.verifier import Unsound, verify_export
from config.cli.offline import verify
from tests.audit import hosts
from tests.factories import SETUP

SECOND_KEY, THIRD_KEY = b"2" * 32, b"3" * 32


def take(cast, name):
    return cast.owner.get(f"audit/{name}").getvalue()


def refusal(export, *kept):
    with pytest.raises(Unsound) as raised:
        verify_export(io.BytesIO(export) if isinstance(export, bytes) else export, kept=kept)
    return raised.value


def fault(export, *kept):
    found = refusal(export, *kept)
    return found.seq, found.fault


def size_of(checkpoint):
    return json.loads(checkpoint)["checkpoint"]["size"]


@pytest.fixture
def both_say(tmp_path, monkeypatch):
    """The command's exit status and words, once the verifier in the manual has agreed with it."""
    (source,) = re.findall(r"```python\n(.*?)```", Path("docs/audit.md").read_text(), re.DOTALL)
    assert len([line for line in source.splitlines() if line]) <= 25
    (tmp_path / "verify.py").write_text(source)

    def run(*contents):
        paths = [str(tmp_path / str(number)) for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            Path(path).write_bytes(content)
        result = CliRunner().invoke(verify, [paths[0], *(f"--checkpoint={path}" for path in paths[1:])])
        monkeypatch.setattr("sys.argv", ["verify.py", *paths])
        with pytest.raises(AssertionError) if result.exit_code else nullcontext():
            runpy.run_path(str(tmp_path / "verify.py"))
        return result.exit_code, result.output

    return run


def test_it_names_the_first_bad_entry(export):
    lines = export.splitlines()
    size = len(lines) - 1
    forged = canonical(json.loads(lines[-2]) | {"seq": size + 1, "prev": sha256(lines[-2])})

    assert fault([*lines[:4], lines[4].replace(b'"at":"2', b'"at":"1'), *lines[5:]]) == (5, "altered")
    assert fault(lines[:4] + lines[5:]) == (5, "out_of_place")
    assert fault([*lines[:4], lines[5], lines[4], *lines[6:]]) == (5, "out_of_place")
    assert fault(lines[:-3] + lines[-1:]) == (size - 1, "cut")
    assert fault(lines[:-1]) == (size + 1, "no_checkpoint")
    assert fault(export[:-50]) == (size + 1, "no_checkpoint")
    assert fault([*lines[:-1], forged, lines[-1]]) == fault([*lines, forged]) == (size + 1, "appended")


def test_any_one_changed_byte_fails_and_its_entry_is_named(export):
    chance = random.Random(1)
    ends = [at for at, byte in enumerate(export) if byte == ord("\n")]
    for at in [*chance.sample(range(len(export)), 400), *range(len(export) - 400, len(export)), *ends]:
        other = bytes([export[at] ^ chance.choice([1, 32, chance.randrange(1, 256)])])
        own = export.count(b"\n", 0, at) + 1
        assert refusal(export[:at] + other + export[at + 1 :]).seq in ({0, 1} if at < 16 else {own})
        refusal(export[:at] + export[at + 1 :])
        refusal(export[:at] + chance.choice([b" ", b"\r", b"\n", other]) + export[at:])
    refusal(export[:-1] + b"\r")


def test_any_one_line_removed_repeated_or_moved_fails(export):
    chance, lines = random.Random(1), export.splitlines(keepends=True)
    for at, line in enumerate(lines):
        rest = lines[:at] + lines[at + 1 :]
        to = chance.choice([place for place in range(len(lines)) if place != at])
        assert refusal(rest).seq == at + 1
        assert refusal([*lines[:at], line, *lines[at:]]).seq == min(at + 2, len(lines))
        assert refusal([*rest[:to], line, *rest[to:]]).seq == min(at, to) + 1


def test_files_as_people_save_them(candles, export):
    kept = export.splitlines()[-1]
    pretty = json.dumps(json.loads(kept), indent=2).replace("\n", "\r\n")
    as_saved = [pretty.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")]
    for same in (b"\xef\xbb\xbf" + export, export.replace(b"\n", b"\r\n")):
        assert verify_export(io.BytesIO(same), kept=as_saved).size == size_of(kept)

    causes = {
        "UTF-16": export.decode().encode("utf-16"),
        "empty": b"",
        "the CSV export": take(candles, "export.csv"),
        "XLSX": take(candles, "export.xlsx"),
        "only a checkpoint": kept,
        "an error from the API": candles.clerk.get("audit/export.jsonl").content,
        "laid out anew": json.dumps(json.loads(export.splitlines()[0]), indent=2).encode(),
        "blank line": export + b"\n",
        "does not end as the first": export[:-1],
    }
    for cause, content in causes.items():
        assert cause in str(refusal(content))
    assert fault(export, kept, export)[1] == fault(export, b"\xff[")[1] == "not_a_checkpoint"
    assert fault(export, kept.replace(b'"size":', b'"size":1')) == (0, "bad_checkpoint")


def test_kept_checkpoints_expose_a_rebuilt_or_shortened_chain(candles, souq, clock, both_say):
    early = take(candles, "checkpoint")
    candles.clerk.refund(candles.sale(), "120.00")
    kept, export = take(candles, "checkpoint"), take(candles, "export.jsonl")
    clock.jump(minutes=1)

    assert "no kept checkpoint" in both_say(export)[1]
    assert f"Entries 1 to {size_of(kept)} are as a kept checkpoint saw" in both_say(export, kept, early)[1]
    assert "Every entry" in both_say(export, take(candles, "checkpoint"))[1]
    assert "export the log again" in both_say(export, take(candles, "checkpoint"))[1]
    assert "of the shop souq, and the export is of candles" in both_say(export, take(souq, "checkpoint"))[1]
    assert both_say(export.replace(b"120.00", b"12.00"))[0] == 1

    hosts.rebuild("candles", "120.00", "12.00")
    rebuilt = take(candles, "export.jsonl")
    assert both_say(rebuilt, early)[0] == 0
    assert fault(rebuilt, kept) == (size_of(kept), "rewritten")
    assert f"at or after entry {size_of(early) + 1}." in both_say(rebuilt, kept, early)[1]

    hosts.roll_back("candles", size_of(early))
    assert fault(take(candles, "export.jsonl"), kept) == (size_of(early) + 2, "cut")


def test_a_change_of_key_needs_the_old_keys_signature(candles, settings, both_say):
    first_key, oldest = settings.KEYS["checkpoint"], take(candles, "checkpoint")

    def use(key):
        settings.KEYS = settings.KEYS | {"checkpoint": key}
        return take(candles, "export.jsonl")

    def change(old, new):
        return record_key_change(shop_id="candles", old_key=old, new_public_key=public_key_of(new), actor=SETUP)

    assert "records no change from that key" in both_say(use(SECOND_KEY), oldest)[1]
    assert change(first_key, SECOND_KEY) == change(first_key, SECOND_KEY)
    middle = take(candles, "checkpoint")
    with pytest.raises(NotTheCurrentKey):
        change(first_key, THIRD_KEY)
    assert "the key that the log last changed to" in both_say(use(THIRD_KEY))[1]
    change(SECOND_KEY, THIRD_KEY)
    status, said = both_say(use(THIRD_KEY), oldest, middle)
    assert (status, said.count("signed a change")) == (0, 2)

    self_signed = signed_head("candles", key=b"4" * 32, next_key=public_key_of(b"4" * 32).hex())
    seq = chain.record("candles", KEY_CHANGED, actor=SETUP, data=self_signed)
    assert f"entry {seq}: this change of key" in both_say(use(b"4" * 32), oldest)[1]


def test_a_checkpoint_from_a_lost_stretch_fails_and_names_the_restore(candles, clock, both_say):
    before, backup_at = take(candles, "checkpoint"), timezone.now()
    clock.jump(hours=1)
    candles.clerk.refund(candles.sale(), "120.00")
    lost = take(candles, "checkpoint")
    clock.jump(hours=1)
    hosts.roll_back("candles", size_of(before))
    seq = record_restore(shop_id="candles", backup_at=backup_at, actor=SETUP)

    assert fault(take(candles, "export.jsonl"), lost) == (seq, "restored")
    clock.jump(hours=1)
    candles.clerk.refund(candles.sale(), "130.00")
    after, longer = take(candles, "checkpoint"), take(candles, "export.jsonl")
    status, said = both_say(longer, before, after)
    assert (status, f"Entry {seq} is a restore" in said) == (0, True)
    assert f"entry {seq}: the log was restored here on 2027-01-12T19" in both_say(longer, lost, after)[1]

    # A restore excuses nothing that was signed after it.
    hosts.rebuild("candles", "130.00", "13.00")
    assert fault(take(candles, "export.jsonl"), after)[1] == "rewritten"


def test_it_holds_no_more_than_a_few_lines():
    def lines(size):
        head = GENESIS
        for seq in range(1, size + 1):
            line = canonical({"seq": seq, "shop": "s", "prev": head, "data": "x" * 500})
            head = sha256(line)
            yield line + b"\n"
        fields = {"shop": "s", "size": size, "head": head, "at": "", "public_key": public_key_of(SECOND_KEY).hex()}
        yield canonical({"checkpoint": sign(fields, key=SECOND_KEY)}) + b"\n"

    verify_export(lines(1))
    tracemalloc.start()
    try:
        assert verify_export(lines(3000)).size == 3000
        assert tracemalloc.get_traced_memory()[1] < 100_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "data",
    ['{"amount":"900","amount":"9"}', '{"b":1,"a":2}', '{"a": 1}', '{"a":"\\u0041"}', '{"a":1.0}', '{"a":NaN}'],
)
def test_a_signed_line_in_any_other_form_than_the_canonical_fails(data, both_say):
    def export_of(data):
        line = f'{{"data":{data},"prev":"{GENESIS}","seq":1,"shop":"s","type":"t"}}'.encode()
        fields = {"shop": "s", "size": 1, "head": sha256(line), "at": "", "public_key": public_key_of(SECOND_KEY).hex()}
        return line + b"\n" + canonical({"checkpoint": sign(fields, key=SECOND_KEY)}) + b"\n"

    assert fault(export_of(data)) == (1, "not_canonical")
    assert "NaN" in data or both_say(export_of(data))[0] == 1
    awkward = {"😀": [1e21, 1e-7, 0.5, {"b": None, "a": True}], "\uffee": '\x00\x7f\u2028"\\/ليلى'}
    assert both_say(export_of(canonical(awkward).decode()))[0] == 0


def test_every_checkpoint_in_a_mailbox_counts_and_an_empty_one_proves_nothing(candles, settings):
    def mail(*attached):
        message = EmailMessage()
        for content in attached:
            message.add_attachment(content, "application", "json")
        return message.as_bytes(unixfrom=True)

    early = take(candles, "checkpoint")
    candles.clerk.refund(candles.sale(), "120.00")
    late = take(candles, "checkpoint")
    hosts.rebuild("candles", "120.00", "12.00")
    rebuilt = take(candles, "export.jsonl")

    for kept in (mail(early, late), mail(early) + b"\n" + mail(late)):
        assert fault(rebuilt, kept) == (size_of(late), "rewritten")
    empty = {name: one for name, one in json.loads(early)["checkpoint"].items() if name != "signature"}
    empty = sign(empty | {"size": 0, "head": GENESIS}, key=settings.KEYS["checkpoint"])
    assert fault(rebuilt, canonical({"checkpoint": empty})) == (0, "empty_checkpoint")
