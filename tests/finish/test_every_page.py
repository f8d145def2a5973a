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
LOOKS = list(product(("en", "ar"), ("light", "dark"), (PHONE, DESK)))
# An ordinary run sees every page in these two looks. In the other six it sees the few with the most layout and colour.
OF_EVERY_PAGE = [("en", "light", PHONE), ("ar", "dark", PHONE)]
FEW = {"attention-owner", "overview-owner", "sign-in-stranger"}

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
    assert {drawn.name for drawn in drawing.pages} >= FEW
    for letter in mail.outbox:
        for problem in english_in(letter.subject, *letter.body.splitlines()):
            problems[problem].append("a mail")

    with screen(live_server.url) as looking:
        for look in LOOKS:
            language, theme, width = look
            looking.set(theme, width)
            for drawn in (one for one in drawing.pages if one.language == language):
                if not (GALLERY or look in OF_EVERY_PAGE or drawn.name in FEW):
                    continue
                place = f"{language}-{theme}-{width}/{drawn.name}"
                for problem in looking.problems(drawn, is_thorough=bool(GALLERY)):
                    problems[problem].append(place)
                if GALLERY:
                    looking.page.screenshot(path=f"{GALLERY}/{place}.png", full_page=True)

    assert not problems, "\n".join(f"{problem} ({len(at)}): {', '.join(at[:12])}" for problem, at in problems.items())


def test_each_kind_of_fault_is_found(live_server):
    html = f"""<html lang="ar" dir="rtl"><title>عنوان</title><link rel="stylesheet" href="/static/css/tokens.css">
        <body><input id="a"><p id="a">Not translated</p><font color="#eee">باهت</font><pre>{"؟" * 200}</pre>"""

    with screen(live_server.url) as looking:
        found = " ".join(looking.problems(Drawn("faulty", "ar", html)))

    faults = ("axe label", "axe color-contrast", "scrolls sideways", "one h1", "repeats the id", "Not translated")
    assert [fault for fault in faults if fault not in found] == []
