"""Whatever it is given, a parser answers, or refuses with an error of its own."""

import re

import pytest
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from merchants.errors import Invalid
from policy.sentences import Why, from_grammar
from tests.fuzz import examples
from tests.fuzz.mutation import mutated, pump_from
from tests.fuzz.parsers import PARSERS
from tests.fuzz.pinned import PINNED
from tests.fuzz.rounds import SIZE, dice_for

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::ruamel.yaml.error.ReusedAnchorWarning")


@pytest.mark.parametrize("name", PARSERS)
def test_no_mutation_of_a_good_input_crashes_it(name):
    parser, dice = PARSERS[name], dice_for(name)
    good = parser.examples()

    assert any(map(parser.accepts, good)), "Mutations of what is refused anyway would test little."
    for _ in range(parser.tries * SIZE):
        parser.accepts(mutated(dice.choice(good), others=good, dice=dice))
    for _ in range(2 * SIZE):
        # Long enough to reach Python's limits on recursion, where the unit is short.
        parser.accepts(pump_from(dice.choice(good), dice=dice).to(parser.longest // 4))


@pytest.mark.parametrize(("name", "pump", "is_accepted"), PINNED)
def test_what_once_crashed_or_crawled_is_read_or_refused(name, pump, is_accepted):
    assert PARSERS[name].accepts(pump.to(PARSERS[name].longest)) is is_accepted


def test_more_clauses_than_can_be_drafted_quickly_are_refused_whole():
    def whys(count):
        reading = from_grammar("".join(f"Refunds up to ${10 + at} are fine. " for at in range(count)))
        return [getattr(part, "why", None) for part in reading.parts]

    assert (whys(20), whys(21)) == ([None] * 20, [Why.TOO_MANY])


@pytest.mark.parametrize("shared", ["text", "sheet"])
def test_a_small_workbook_that_uses_one_large_part_many_times_is_refused(shared):
    (book,) = examples.workbooks()
    if shared == "text":
        strings = f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>{"x" * 1_000_000}</t></si></sst>'
        listed = f'<Override PartName="/xl/strings.xml" ContentType="{SHARED_STRINGS}"/>'
        book = re.sub("<Override[^>]*sharedStrings[^>]*>", "", book).replace("</Types>", f"{listed}</Types>")
        row = "<row>" + '<c t="s"><v>0</v></c>' * 60 + "</row>"
        book = re.sub("<sheetData>.*</sheetData>", f"<sheetData>{row}</sheetData>", book)
        book += f"\n==> xl/strings.xml\n{strings}"
    else:
        book = re.sub("<sheet [^>]*>", lambda one: one[0] + one[0].replace("visible", "hidden") * 60, book)
        book = book.replace("</sheetData>", "</sheetData>" + " " * 1_000_000)

    with pytest.raises(Invalid) as refusal:
        PARSERS["pay run as XLSX"].read(book)

    assert "holds too much" in refusal.value.message
