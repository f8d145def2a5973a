"""What holds on all pages at once."""

from collections import Counter

from approvals.areas import AREAS
from tests.back_office.furnishing import furnish
from tests.back_office.payouts import with_payees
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


def in_both_languages(visitor, paths):
    return {(path, language): visitor.speaks(language).opens(path) for language in ("en", "ar") for path in paths}


def check_nothing_is_inline(page, path):
    assert page.status == 200, path
    assert all(script.attributes["src"].startswith("/static/") for script in page.all("script")), path
    assert not page.all("style"), path
    attributes = {name for element in page.all() for name in element.attributes}
    assert not [name for name in attributes if name == "style" or name.startswith(("on", "hx-on"))], path


def check_ids_are_unique_and_controls_are_named(page, path):
    ids = Counter(element.attributes["id"] for element in page.all(id=True))
    assert max(ids.values()) == 1, (path, ids.most_common(1))
    labelled = {label.attributes["for"] for label in page.all("label", for_=True)}
    labelled |= {field.attributes["id"] for label in page.all("label") for field in label.all("input")}
    fields = [*page.all("textarea"), *(one for one in page.all("input") if one.attributes["type"] != "hidden")]
    assert {field.attributes["id"] for field in fields} <= labelled, path
    assert all(control.text for tag in ("a", "button", "summary") for control in page.all(tag)), path
    assert len(page.all("h1")) == 1, path


def test_peoples_text_stays_text_on_well_formed_pages(candles, owner, clock):
    candles.owner.extend_policy(f"execution: {{on_uncertain: hold}}\n# {HOSTILE}")
    paths = [*LISTS, "policy/edit", *fill(candles, owner, clock, HOSTILE)]

    for (path, _), page in in_both_languages(owner, [*paths, "policy", "more", "planner"]).items():
        check_nothing_is_inline(page, path)
        check_ids_are_unique_and_controls_are_named(page, path)
        assert HOSTILE in page.raw_text or path in {"notifications", "policy", "more", "planner"}, path


def test_so_it_does_in_every_area_whose_records_are_closed_to_other_shops(
    candles, souq, owner, clock, look_ups_are_instant
):
    furnish(with_payees(candles), clock, HOSTILE)
    lists = [f"records/{slug}" for slug in AREAS]
    links = (owner.opens(path).one("main").all("a", class_="sale")[0].attributes["href"] for path in lists)
    details = [link.removeprefix("/s/candles/") for link in links]

    pages = in_both_languages(owner, lists + details)

    for (path, _), page in pages.items():
        check_nothing_is_inline(page, path)
        check_ids_are_unique_and_controls_are_named(page, path)
    assert sum(HOSTILE in page.raw_text for page in pages.values()) >= 4
    assert {souq.owner.browser().get(f"/s/souq/{path}").status_code for path in details} == {404}
