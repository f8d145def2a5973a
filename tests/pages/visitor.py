"""Django's client as a person uses it: reading a page's words, and submitting the forms that are on it."""

import unicodedata
from dataclasses import dataclass, field
from html.parser import HTMLParser

from merchants.models import User

HTMX = {"HX-Request": "true"}
_VOID = {"br", "img", "input", "link", "meta"}


@dataclass
class Element:
    tag: str
    attributes: dict
    children: list = field(default_factory=list)

    def all(self, tag=None, **wanted):
        """Descendants by tag and attributes. `class_` matches one class, and True any value."""
        return [element for element in self._descendants() if tag in {None, element.tag} and element._has(wanted)]

    def one(self, tag=None, **wanted):
        (element,) = self.all(tag, **wanted)
        return element

    @property
    def raw_text(self):
        return "".join(child if isinstance(child, str) else child.raw_text for child in self.children)

    @property
    def text(self):
        """As it reads: without direction marks, and with single spaces."""
        parts = (child if isinstance(child, str) else child._spaced_text for child in self.children)
        return " ".join("".join(letter for letter in "".join(parts) if unicodedata.category(letter) != "Cf").split())

    @property
    def values(self):
        """What a browser would send for the fields inside."""
        inputs = {one.attributes["name"]: one.attributes.get("value", "") for one in self.all("input", name=True)}
        return inputs | {one.attributes["name"]: one.raw_text.removeprefix("\n") for one in self.all("textarea")}

    @property
    def _spaced_text(self):
        return self.text if self.tag in {"a", "bdi", "time"} else f" {self.text} "

    def _descendants(self):
        for child in self.children:
            if isinstance(child, Element):
                yield child
                yield from child._descendants()

    def _has(self, wanted):
        for key, value in wanted.items():
            name = key.rstrip("_").replace("_", "-")
            if name not in self.attributes:
                return False
            if value is not True and value not in (self.attributes[name], *self.attributes[name].split()):
                return False
        return True


class Page(Element, HTMLParser):
    def __init__(self, response):
        Element.__init__(self, "page", {})
        HTMLParser.__init__(self)
        self.response, self.status, self._open = response, response.status_code, [self]
        self.feed(response.content.decode())
        assert self._open == [self], f"<{self._open[-1].tag}> is never closed."

    def handle_starttag(self, tag, attrs):
        element = Element(tag, {name: value or "" for name, value in attrs})
        self._open[-1].children.append(element)
        if tag not in _VOID:
            self._open.append(element)

    def handle_endtag(self, tag):
        assert self._open.pop().tag == tag

    def handle_data(self, data):
        self._open[-1].children.append(data)


class Visitor:
    def __init__(self, person):
        self.member, self.client = person.member, person.browser()

    def speaks(self, language):
        User.objects.filter(pk=self.member.user_id).update(language=language)
        return self

    def opens(self, path, query=None, *, htmx=False):
        return Page(self.client.get(self._url(path), query, headers=HTMX if htmx else {}, follow=True))

    def submits(self, form, *, htmx=False, to=None, **typed):
        url = self._url(to or form.attributes["action"].partition("#")[0])
        return Page(self.client.post(url, form.values | typed, headers=HTMX if htmx else {}, follow=True))

    def card(self, action):
        return self.opens(f"actions/{action['id']}").one("article")

    def presses(self, operation, card, *, htmx=True, **typed):
        (form,) = (form for form in card.all("form", class_="operation") if form.values["operation"] == operation)
        return self.submits(form, htmx=htmx, **typed)

    def polls(self, page):
        """What the page's poll for cards brings."""
        names = ("seen", "listed", "inbox")
        included = [*page.all("input", data_pace=True), *page.all("input", name="inbox")]
        sent = {name: [one.attributes["value"] for one in included if one.attributes["name"] == name] for name in names}
        return self.opens("cards", sent, htmx=True)

    def _url(self, path):
        return path if path.startswith("/") else f"/s/{self.member.shop_id}/{path}"


def operations(card):
    return [form.values["operation"] for form in card.all("form", class_="operation")]


def state(card):
    return card.one(data_state=True).attributes["data-state"]
