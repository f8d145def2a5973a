"""Walks the tour with Django's client, and keeps each page's HTML."""

import re
from pathlib import Path

from django.urls import Resolver404, URLResolver, get_resolver, resolve

from merchants.models import Shop, User
from tests.finish.screen import Drawn
from tests.finish.tour import Stop

_SHOP = "s/<slug:shop>/"
TEMPLATES = Path(__file__).parents[2] / "templates"
# Routes that answer a GET, but never with a page of their own.
_NOT_PAGES = {
    *("healthz", "readyz", "metrics", "", "sign-in/check", "manifest.webmanifest", _SHOP),
    *(
        _SHOP + route
        for route in ("status", "cards", "turns/<uuid:turn_id>", "files/<slug:sha256>", "audit/checkpoint")
    ),
}
_NOT_A_PAGE = re.compile(r"\.(csv|xlsx|jsonl|json|zip)$|/(progress|checkpoint)$|action_id>/history$")
_NOT_TYPED_IN = {"hidden", "checkbox", "radio", "file"}
# Too long for most fields, of no field's format, and with nowhere to wrap.
_NONSENSE = "؟" * 300


def routes(resolver, prefix=""):
    """Each with what answers it."""
    for entry in resolver.url_patterns:
        route = prefix + str(entry.pattern)
        if route.startswith(("api/", "webhooks/")):
            continue
        if isinstance(entry, URLResolver):
            yield from routes(entry, route)
        elif route not in _NOT_PAGES and not _NOT_A_PAGE.search(route):
            yield route, (entry.callback, str(entry.default_args))


def route_of(path):
    try:
        return resolve(path.partition("?")[0]).route
    except Resolver404:
        return None


class Drawing:
    """It starts from every view and every template that is a whole page, and strikes off those that it draws."""

    def __init__(self, tour):
        self.tour, self.pages, self._forms = tour, [], {}
        # Where routes share a view, as the policy's and a mandate's do, the first stands for all.
        wanted = set({view: route for route, view in reversed([*routes(get_resolver())])}.values())
        self.unvisited = wanted | {
            path.relative_to(TEMPLATES).as_posix()
            for path in TEMPLATES.rglob("*.html")
            if "{% extends" in path.read_text(encoding="utf-8")
        }
        # The owner opens whatever the tour leaves to nobody else.
        others = {route_of(stop.path) for stop in tour.stops if not stop.path.startswith("/s/")}
        owners = (Stop("owner", tour.path_of(route)) for route in sorted(wanted - others))
        self._stops = dict.fromkeys([*owners, *tour.stops])

    def draw(self, language):
        self._language, self._forms = language, {}
        User.objects.update(language=language)
        Shop.objects.update(language=language)
        for stop in self._stops:
            visitor = self.tour.visitors[stop.who]
            visitor.client.cookies["django_language"] = language
            with stop.within():
                page = visitor.opens(stop.path)
                route = route_of(page.response.request["PATH_INFO"])
                if page.status in {200, 405} or stop.who == "stranger":
                    self.unvisited.discard(route)
                if stop.sends:
                    page = visitor.submits(page.one("form", id=stop.sends), **stop.typing())
            if page.status == 405:
                continue
            self._keep(page, stop, stop.sends)
            for form in page.all("form", method="post"):
                if fields := _typed_fields(form):
                    self._forms.setdefault(fields, (stop, form))

    def draw_refusals(self):
        """Each kind of form comes back filled with nonsense. Some forms take it, so this goes last."""
        for number, (fields, (stop, form)) in enumerate(self._forms.items()):
            with stop.within():
                page = self.tour.visitors[stop.who].submits(form, **dict.fromkeys(fields, _NONSENSE))
            if not page.response.redirect_chain:
                self._keep(page, Stop(stop.who, stop.path), f"refused {number}")

    def _keep(self, page, stop, remark):
        self.unvisited -= {template.name for template in page.response.templates}
        place = re.sub("-[-0-9a-f]{27}", "", stop.path.removeprefix("/s/candles"))[:70]
        name = re.sub(r"\W+", "-", f"{place} {stop.who} {remark}").strip("-")
        self.pages.append(Drawn(name, self._language, page.response.content.decode(), stop.presses))


def _typed_fields(form):
    fields = (one.attributes for one in form.all(name=True) if one.tag != "button")
    return tuple(field["name"] for field in fields if field.get("type") not in _NOT_TYPED_IN)
