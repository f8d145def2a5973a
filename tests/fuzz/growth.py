"""No input's time grows faster than its length. This reads the processor's clock, so only `make fuzz` runs it."""

import gc
import time

import pytest

from tests.fuzz.mutation import pump_from
from tests.fuzz.parsers import PARSERS
from tests.fuzz.pinned import PINNED
from tests.fuzz.rounds import SIZE, dice_for

TIMES_LONGER = 8
MOST_TIMES_SLOWER = 20  # A square would be 64.
TOO_QUICK_TO_MATTER = 0.03  # Seconds.


def seconds(parser, pump, length):
    text = pump.to(length)
    gc.disable()
    began = time.thread_time()
    try:
        parser.accepts(text)
        return time.thread_time() - began
    finally:
        gc.enable()


def excess(parser, pump):
    """The times at both lengths, if three measurements agree. Each has another length, which no cache has seen."""
    fixed = len(pump.before + pump.after)
    for attempt in range(3):
        longest = parser.longest - attempt * len(pump.unit)
        long = seconds(parser, pump, longest)
        if long < TOO_QUICK_TO_MATTER:
            return None
        short = seconds(parser, pump, fixed + (longest - fixed) // TIMES_LONGER)
        if long < MOST_TIMES_SLOWER * short:
            return None
    return f"{short:.3f} s, then {long:.3f} s: {pump}"


@pytest.mark.parametrize("name", PARSERS)
def test_time_grows_in_line_with_the_input(name):
    parser, dice = PARSERS[name], dice_for(name, "growth")
    good = parser.examples()
    parser.accepts(good[0])  # Loads its word lists.
    pumps = [pump_from(dice.choice(good), dice=dice) for _ in range(5 * SIZE)]
    pumps += [pump for of, pump, _ in PINNED if of == name]

    found = [one for pump in pumps if (one := excess(parser, pump))]

    assert not found, "\n".join(found)
