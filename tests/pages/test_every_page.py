"""What holds on all pages at once."""

from collections import Counter

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.workers import work

HOSTILE = "\"'></textarea><script>x</script><img src=x onerror=x>{who}%s"
LISTS = ["chat", "approvals", "attention", "payments", "audit", "notifications"]


def fill(cast, visitor, clock, text):
    """A row of every kind on every list, with this text wherever a person can write. Returns the rows' own pages."""
    items = [{"name": text, "quantity": 1, "unit_amount": "250.00"}]
    capture_id = cast.sale(payer_name=f"Sam {text}", note=text, items=items, invoice_id=f"{text}{len(cast.log())}")
    cast.paypal.refund_in_dashboard(capture_id, "1.00")
    cast.mirror(capture_id)
    waiting = cast.clerk.refund(capture_id, "60.00", reason=text, note_to_payer=text)
    rejected = cast.manager.does("reject", cast.clerk.refund(capture_id, "61.00"), reason=text)
    cast.clerk.refund(cast.sale(), "2.00", reason=text)
    cast.paypal.arm("refund", "drop")
    clock.run(2)
    for message in (f"Refund $70 of {capture_id} because {text}", "Find Sam", "Make a checkout for $5 for a gift box"):
        visitor.submits(visitor.opens("chat").one(id="composer"), message=message, customer_text=text)
        work()
    return [f"payments/{capture_id}", f"actions/{waiting['id']}", f"actions/{rejected['id']}"]


@pytest.fixture
def pages(candles, owner, clock):
    candles.owner.extend_policy(f"execution: {{on_uncertain: hold}}\n# {HOSTILE}")
    paths = [*LISTS, "policy", "policy/edit", *fill(candles, owner, clock, HOSTILE)]
    return {(path, language): owner.speaks(language).opens(path) for language in ("en", "ar") for path in paths}


def test_peoples_text_stays_text_and_nothing_is_inline(pages):
    for (path, _), page in pages.items():
        assert page.status == 200, path
        assert HOSTILE in page.raw_text or path == "notifications", path
        assert all(script.attributes["src"].startswith("/static/") for script in page.all("script")), path
        assert not page.all("style"), path
        attributes = {name for element in page.all() for name in element.attributes}
        assert not [name for name in attributes if name == "style" or name.startswith(("on", "hx-on"))], path


def test_ids_are_unique_and_every_control_has_a_name(pages):
    for (path, _), page in pages.items():
        ids = Counter(element.attributes["id"] for element in page.all(id=True))
        assert max(ids.values()) == 1, path
        labelled = {label.attributes["for"] for label in page.all("label", for_=True)}
        fields = [*page.all("textarea"), *(one for one in page.all("input") if one.attributes["type"] != "hidden")]
        assert {field.attributes["id"] for field in fields} <= labelled, path
        assert all(control.text for tag in ("a", "button", "summary") for control in page.all(tag)), path
        assert len(page.all("h1")) == 1, path


def test_a_lists_queries_do_not_grow_with_its_rows(candles, owner, clock, monkeypatch):
    def measure(path):
        with CaptureQueriesContext(connection) as queries:
            page = owner.opens(path)
        return len(queries), len(page.all("article") + page.all("li"))

    monkeypatch.setattr("audit.views.PAGE_SIZE", 500)
    candles.owner.extend_policy("execution: {on_uncertain: hold}")
    fill(candles, owner, clock, "Jar")
    few = {path: measure(path) for path in LISTS}

    for _ in range(2):
        fill(candles, owner, clock, "Jar")

    many = {path: measure(path) for path in LISTS}
    assert {path: queries for path, (queries, _) in many.items()} == {
        path: queries for path, (queries, _) in few.items()
    }
    assert all(many[path][1] > few[path][1] for path in LISTS)
