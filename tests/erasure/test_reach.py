"""Where an erasure looks, and what it takes for a mention."""

import pytest

from config.erasure.mentions import Mentions
from paypal_gateway.mirror.erased import PLACES
from tests.erasure.columns import classified, text_columns


def test_every_column_that_can_hold_text_is_classified():
    """A new one goes into columns.tsv. If a customer can get into it, config/erasure must clear it."""
    assert set(classified()) == text_columns()
    in_the_mirror = {(model._meta.db_table, column) for model, places in PLACES.items() for column in places.all}
    assert {classified()[column] for column in in_the_mirror} == {"erased"}


@pytest.mark.parametrize(
    ("text", "is_a_mention"),
    [
        ("for ZOË  Haddad's mug", True),
        ("Haddad, Zoe", True),
        ("استرد لسلمي حداد", True),
        ("请退款给王小明。", True),
        ("mail ZH@example.com.", True),
        ("call (202) 555-0187", True),
        ("هاتف ٢٠٢٥٥٥٠١٨٧", True),
        ("Zoe Haddadi", False),
        ("Zoe", False),
        ("a refund for the mug", False),
        ("azh@example.com, a.zh@example.com, zh@example.com.au", False),
    ],
)
def test_what_counts_as_naming_them(text, is_a_mention):
    names = ["Zoe Mary Haddad", "سلمى حداد", "王小明", "refund", "(.*)"]
    mentions = Mentions(address="zh@example.com", names=names, phones=["+1 202 555 0187", "12"])

    assert mentions.are_in({"items": [{"note": text}]}) is is_a_mention
