"""Every page in a real browser, in both languages. `make gallery` takes their pictures too."""

import os
from collections import defaultdict
from itertools import product

import pytest
from django.core import mail

from tests.finish.arabic import english_in
from tests.finish.drawing import Drawing
from tests.finish.screen import AXE, Drawn, screen
from tests.finish.tour import Tour
from tests.pages.conftest import look_ups_are_instant  # noqa: F401

GALLERY = os.environ.get("GALLERY")
PHONE, DESK = 360, 1280
# An ordinary run shows axe each language, theme and width once, and only measures the rest.
AXE_SEES = [("en", "light", DESK), ("ar", "dark", PHONE)]
EVERY_LOOK = list(product(("en", "ar"), ("light", "dark"), (PHONE, DESK)))
LOOKS = EVERY_LOOK if GALLERY else [*AXE_SEES, ("en", "light", PHONE)]

pytestmark = pytest.mark.skipif(not AXE.exists(), reason="axe-core is not here. Run `make axe`, which needs npm.")


@pytest.mark.usefixtures("look_ups_are_instant")
def test_every_page_is_accessible_fits_a_phone_and_is_in_its_readers_language(
    live_server, candles, souq, clock, settings
):
    settings.OPEN_SIGN_UP = settings.ALLOW_LIVE = True
    drawing, problems = Drawing(Tour(candles, clock, empty=souq)), defaultdict(list)
    drawing.draw("en")
    drawing.draw("ar")
    drawing.draw_refusals()
    for name in drawing.unvisited:
        problems["was not visited: add a stop to the tour"].append(name)
    assert mail.outbox
    for letter in mail.outbox:
        for problem in english_in(letter.subject, *letter.body.splitlines()):
            problems[problem].append("a mail")

    with screen(live_server.url) as looking:
        for look in LOOKS:
            language, theme, width = look
            looking.set(theme, width)
            for drawn in (one for one in drawing.pages if one.language == language):
                place = f"{language}-{theme}-{width}/{drawn.name}"
                for problem in looking.problems(drawn, asks_axe=bool(GALLERY) or look in AXE_SEES):
                    problems[problem].append(place)
                if GALLERY:
                    looking.photograph(f"{GALLERY}/{place}.png")

    assert not problems, "\n".join(f"{problem} ({len(at)}): {', '.join(at[:12])}" for problem, at in problems.items())


def test_each_kind_of_fault_is_found(live_server):
    html = f"""<html lang="ar" dir="rtl"><title>عنوان</title><link rel="stylesheet" href="/static/css/tokens.css">
        <body><input id="a"><p id="a">Not translated</p><font color="#eee">باهت</font><pre>{"؟" * 200}</pre>"""

    with screen(live_server.url) as looking:
        found = " ".join(looking.problems(Drawn("faulty", "ar", html)))

    faults = ("axe label", "axe color-contrast", "scrolls sideways", "one h1", "repeats the id", "Not translated")
    assert [fault for fault in faults if fault not in found] == []
