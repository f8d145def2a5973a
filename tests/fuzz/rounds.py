"""How much to try, and with what luck. `make test` has seed 0 and size 1, and `make fuzz` sets both."""

import os
import random

SEED = int(os.environ.get("FUZZ_SEED", "0"))
SIZE = int(os.environ.get("FUZZ_SIZE", "1"))


def dice_for(*purpose):
    return random.Random(repr((SEED, *purpose)))
