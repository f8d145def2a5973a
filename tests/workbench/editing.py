"""A visitor who fills in the workbench's forms as a browser would, with their boxes and lists."""

from collections import defaultdict

from tests.pages.visitor import Page, Visitor

SENTENCE = "Refunds up to $30 are fine, anything more needs a manager, and never more than $300 a day"


def filled(form):
    values = defaultdict(list)
    for field in form.all("input", name=True):
        is_box = field.attributes["type"] == "checkbox"
        if not is_box or "checked" in field.attributes:
            values[field.attributes["name"]].append(field.attributes.get("value", "on" if is_box else ""))
    for field in form.all("select"):
        values[field.attributes["name"]] = (field.all("option", selected=True) or field.all("option"))[0].attributes[
            "value"
        ]
    return values | {one.attributes["name"]: one.raw_text.removeprefix("\n") for one in form.all("textarea")}


class Editing(Visitor):
    def __init__(self, person):
        super().__init__(person)
        self.person = person

    def form(self, path):
        return self.opens(path).one("main").all("form")[0]

    def saves(self, form, typed=None):
        form = self.form(form) if isinstance(form, str) else form
        return Page(self.client.post(form.attributes["action"], filled(form) | (typed or {}), follow=True))

    def says(self, text):
        return self.saves("policy/draft", {"text": text})

    def rewrites(self, old, new, form=None):
        form = form or self.form("policy/edit")
        assert old in form.values["source"]
        return self.saves(form, {"source": form.values["source"].replace(old, new, 1)})

    def activates(self):
        return self.saves("policy/draft/review")

    @property
    def draft(self):
        return self.form("policy/edit").values["source"]

    @property
    def active(self):
        return self.person.get("policy").json()["yaml"]
