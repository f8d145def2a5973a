"""Every page in a real browser, in both languages. docs/accessibility.md says how to see them all."""

import os
import re
from collections import defaultdict
from itertools import product
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.urls import Resolver404, resolve

from merchants.models import Shop, User
from tests.e2e.browser import PHONE, chromium
from tests.finish.browsing import become, tab
from tests.finish.tour import SHOP, Stop, Tour, routes
from tests.pages.conftest import look_ups_are_instant  # noqa: F401

AXE = Path(__file__).parents[2] / ".tools/axe/node_modules/axe-core/axe.min.js"
INSPECTION = Path(__file__).with_name("inspection.js").read_text(encoding="utf-8")
GALLERY = os.environ.get("GALLERY")
DESK = {"width": 1280, "height": 800}
# What axe sees in an ordinary run. Everything else is checked on the phone in both languages.
LOOKS = {"en": [("light", DESK)], "ar": [("dark", PHONE)]}

# Routes that answer a GET, but never with a page of their own.
NOT_PAGES = {
    *("healthz", "readyz", "metrics", "", "sign-in/check", "manifest.webmanifest", SHOP),
    *(SHOP + route for route in ("status", "cards", "turns/<uuid:turn_id>", "files/<slug:sha256>", "audit/checkpoint")),
}
NOT_A_PAGE = re.compile(r"\.(csv|xlsx|jsonl|json|zip)$|/progress$|action_id>/history$")

# Names that Arabic writes in Latin letters too, and the English that the tour's people typed.
NAMES = set(
    [
        "PayPal",
        "Tillguard",
        "API",
        "JSON",
        "JSONL",
        "CSV",
        "XLSX",
        "Excel",
        "PDF",
        "JPG",
        "PNG",
        "GIF",
        "YAML",
        "MCP",
        "QR",
        "OAuth",
        "TOKEN",
        "English",
    ]
)
NAMES |= set(["WooCommerce", "Shopify", "Wix", "Magento", "OpenCart", "PrestaShop", "Salla", "Zid"])
TYPED = set(
    [
        "Tapers",
        "Candle",
        "club",
        "Monthly",
        "Courier",
        "Designer",
        "Hosting",
        "courier",
        "contractor",
        "software",
        "office",
    ]
)
# The cast's names, the labels to look for in PayPal's dashboard, then addresses, ids and currency codes.
CODE = re.compile(
    r"Test \w+|Client ID|Sandbox|Apps & Credentials|\u2066\S+\u2069|\S*[@/_\d]\S*|\w+([.-]\w+)+|\b[A-Z]{3}\b"
)


def english_in(texts):
    return {
        word: text.strip()[:80]
        for text in texts
        for word in re.findall("[A-Za-z]{2,}", CODE.sub("", text))
        if word not in NAMES | TYPED
    }


def route_of(url):
    try:
        return resolve(urlsplit(url).path).route
    except Resolver404:
        return None


def inspect(page, stop, language):
    looks = list(product(("light", "dark"), (DESK, PHONE))) if GALLERY else LOOKS[language]
    theme = looks[-1][0]
    for look in looks if looks[-1][1] == PHONE else [*looks, (theme, PHONE)]:
        theme, size = look
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        page.set_viewport_size(size)
        found = page.evaluate(INSPECTION, look in looks)
        yield from found["problems"]
        if GALLERY:
            name = re.sub(
                r"\W+", "-", f"{re.sub('-[-0-9a-f]{27}', '', stop.path.removeprefix('/s/candles'))[:70]} {stop.who}"
            ).strip("-")
            page.screenshot(path=f"{GALLERY}/{language}-{theme}-{size['width']}/{name}.png", full_page=True)
    if found["language"] != language:
        yield "is in the other language"
    elif language == "ar":
        yield from (f"English {word!r} in {text!r}" for word, text in english_in(found["texts"]).items())


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is not here. Run `make axe`, which needs npm.")
@pytest.mark.usefixtures("look_ups_are_instant")
def test_every_page_is_accessible_fits_a_phone_and_is_in_its_readers_language(
    live_server, candles, souq, clock, settings
):
    settings.OPEN_SIGN_UP = settings.ALLOW_LIVE = True
    tour = Tour(candles, clock, empty=souq)
    client = candles.owner.browser()
    pages = {
        route
        for route in routes()
        if route not in NOT_PAGES
        and not NOT_A_PAGE.search(route)
        and client.get(tour.path_of(route)).status_code != 405
    }
    # The owner opens whatever the tour leaves to nobody else.
    others = {route_of(stop.path) for stop in tour.stops if not stop.path.startswith("/s/")}
    stops = dict.fromkeys([*(Stop("owner", tour.path_of(route)) for route in sorted(pages - others)), *tour.stops])
    problems, logged = defaultdict(list), []

    for language in LOOKS:
        User.objects.update(language=language)
        Shop.objects.update(language=language)
        seen = set()
        with chromium() as browser, tab(browser, live_server.url) as page:
            page.add_init_script(path=AXE)
            page.on("console", lambda message: message.type == "error" and logged.append(message))
            for stop in stops:
                become(page, live_server.url, tour.sessions[stop.who], language)
                is_refused = not page.goto(stop.path).ok
                if stop.presses:
                    page.locator(stop.presses).click()
                if not is_refused or stop.who == "stranger":
                    seen.add(route_of(page.url))
                found = set(inspect(page, stop, language))
                found |= {one.text for one in logged if not (is_refused and one.location["url"] == page.url)}
                logged.clear()
                for problem in found:
                    problems[problem].append(f"{language} {stop.path}")
        for route in pages - seen:
            problems["was not visited: add a stop to the tour"].append(route)

    assert not problems, "\n".join(f"{problem} ({len(at)}): {', '.join(at[:6])}" for problem, at in problems.items())
