"""Inputs that once crashed a parser or made it crawl, and whether each is accepted. Every round tries them."""

from tests.fuzz import examples
from tests.fuzz.mutation import Pump


def _in_a_number_format(unit):
    before, mark, after = examples.workbooks()[0].partition('formatCode="')
    return Pump(before + mark, unit, after)


PINNED = [
    ("payment search", Pump("#", "1", "a"), True),
    ("payment search", Pump("", "usd5"), True),
    ("pay run as XLSX", _in_a_number_format("[$"), False),
    ("pay run as XLSX", _in_a_number_format("["), False),
    ("mandate sentence", Pump("", "under 1 "), True),
    ("mandate sentence", Pump("", "postage up to $№ a week. "), True),
    ("policy sentence", Pump("", "Refunds up to $№ are fine. "), True),
    ("policy", Pump("", f"- &a {'b' * 1000}\n"), False),
    ("kept checkpoint", Pump("", "Content-Type: message/rfc822\n\n"), False),
    ("kept checkpoint", Pump('Content-Type: multipart/mixed; a="', ";", "\n\n"), False),
    ("kept checkpoint", Pump("", "Content-Type: multipart/mixed; boundary=№\n\n--№\n"), False),
]
