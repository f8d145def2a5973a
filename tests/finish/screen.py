"""A browser that looks at drawn pages: axe-core, the page's width, and its language."""

import json
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.e2e.browser import chromium
from tests.finish.arabic import english_in
from tests.finish.browsing import tab

AXE = Path(__file__).parents[2] / ".tools/axe/node_modules/axe-core/axe.min.js"


@dataclass(frozen=True)
class Drawn:
    name: str
    language: str
    html: str
    presses: str = ""


class Screen:
    def __init__(self, page):
        self.page, self._errors = page, []
        page.add_init_script(path=AXE)
        page.add_init_script(path=Path(__file__).with_name("screen.js"))
        page.goto("/sign-in")
        page.on("console", lambda message: message.type == "error" and self._errors.append(message.text[:200]))

    def set(self, theme, width):
        self.page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        self.page.set_viewport_size({"width": width, "height": 740})

    def problems(self, drawn, *, is_thorough=False):
        shown = {"html": drawn.html, "presses": drawn.presses}
        script = "async ([page, isThorough]) => { await show(page); return inspect(isThorough); }"
        found = json.loads(self.page.evaluate(script, [shown, is_thorough]))
        problems, self._errors = {*found["problems"], *self._errors}, []
        if found["language"] != drawn.language:
            return problems | {"is in the other language"}
        return problems | english_in(*found["texts"]) if drawn.language == "ar" else problems


@contextmanager
def screen(url):
    with chromium() as browser, tab(browser, url) as page:
        yield Screen(page)
