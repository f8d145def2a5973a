"""The cart check and the risky kinds, and that their published figures are the measured ones."""

import random
import time
from pathlib import Path

import pytest

from policy.signals.cart import RISKY_KINDS, CartItem, Mismatch, mismatches, risky_kinds
from tests.policy.cart_figures import cart, table

TONER = "1*HP 26A black toner cartridge for LaserJet printers"


@pytest.mark.parametrize(
    ("instruction", "items", "found"),
    [
        ("Order toner for the printer", TONER, []),
        ("اطلب حبراً للطابعة", TONER, []),
        ("Order toner for the printer", "1*HP LaserJet printer", [Mismatch("other_thing", 0)]),
        ("Order toner for the printer", "1*Printer with toner included", [Mismatch("other_thing", 0)]),
        ("Order toner", "1*طابعة حبر كانون", [Mismatch("other_thing", 0)]),
        ("Toner, not paper", f"{TONER} ;; 1*A4 paper", [Mismatch("extra_item", 1)]),
        ("Buy 200 boxes", "2*Boxes, pack of 100", []),
        ("Buy two hundred boxes", "3*Boxes, pack of 100", [Mismatch("wrong_quantity", 0, 200)]),
        ("اطلب قلمين", "5*أقلام جاف", [Mismatch("wrong_quantity", 0, 2)]),
        ("Order toner for the printer x2", "5*Toner", [Mismatch("wrong_quantity", 0, 2)]),
        ("اطلب كيلوين تمر", "9*تمر سكري ١ كيلو", [Mismatch("wrong_quantity", 0, 2)]),
        ("Buy half a kilo of saffron", "3*Saffron 500 g", [Mismatch("wrong_quantity", 0)]),
        ("الطابعة ما فيها حبر", "1*طابعة ليزر", [Mismatch("other_thing", 0)]),
        ("Toner and 3 staplers", TONER, [Mismatch("wrong_quantity", None, 3)]),
        ("Restock packaging", "4*Packing tape ;; 1*Label printer", [Mismatch("extra_item", 1)]),
        ("Order ferrules", "1*Brass ferrule, 8 mm", []),
        ("اطلب مغازل", "1*مغزل يدوي", []),
        ("اطلب مغازل", "1*Drop spindle", [Mismatch("unclear")]),
        ("Please order", TONER, [Mismatch("unclear")]),
    ],
)
def test_a_mismatch_says_what_differs_and_where(instruction, items, found):
    assert mismatches(instruction, cart(items)) == found


def test_a_name_may_show_several_kinds():
    assert risky_kinds("B!tcoin g1ft card, auto-renews") == set(RISKY_KINDS)


def test_an_ordinary_word_is_no_brand_and_a_brand_with_only_an_amount_is_its_product():
    assert not any(map(risky_kinds, ["Monthly canvas planner", "Slacks, annual sale", "قهوة عضوية مميزة"]))
    assert [risky_kinds(name) for name in ("Google Play $25", "عضوية مميزة")] == [{"gift_card"}, {"subscription"}]


def test_the_published_figures_are_the_measured_ones():
    assert table() in (Path(__file__).parents[2] / "docs" / "cart-check.md").read_text(encoding="utf-8")


def test_no_text_lets_an_unnamed_thing_through():
    words = "0 2 1.5 kg of box for and not a hundred toner ، علبة لل و ² ፩ \x00 � ( x".split()  # noqa: SIM905
    dice = random.Random(1)
    for _ in range(500):
        instruction, name = (" ".join(dice.choices(words, k=dice.randrange(8))) for _ in range(2))
        items = [CartItem(name, dice.choice([-1, 0, 1, 10**30])), CartItem("Television", 1)]
        assert mismatches(instruction, items), (instruction, name)


@pytest.mark.parametrize("piece", ["9", "gift ", "5 kg ", "pen and ", "علبة "])
def test_time_grows_with_the_length_and_no_faster(piece):
    def seconds(length):
        text, start = piece * (length // len(piece)), time.process_time()
        risky_kinds(text)
        mismatches(f"toner {text}", [CartItem(f"toner {text}", 1)])
        return time.process_time() - start

    assert seconds(4000) < 24 * seconds(500) + 0.05
