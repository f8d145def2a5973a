"""The form of any write tool."""

import uuid

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from approvals.catalogue import WRITE_TOOLS
from merchants.models import Payee
from tests.pages.visitor import Page
from tests.workers import work

PNG = b"\x89PNG\r\n\x1a\n and more"
# What is typed and what it is read as, by the last word of the argument's name.
TYPED = {
    "amount": ("١٢٫٥", "12.50"),
    "id": ("\u200f2gg٢٧٩541u471931p ", "2GG279541U471931P"),
    "date": ("2027-03-01", "2027-03-01"),
    "code": ("٥٩٩٩", "5999"),
    **dict.fromkeys(("recipient", "address", "email"), ("\u200eSam@Example.com ", "sam@example.com")),
}


def send(visitor, form, **typed):
    """As a browser does: with each choice, and without empty file inputs or unticked boxes."""
    sent = form.values
    for one in form.all("input", type="checkbox") + form.all("input", type="file"):
        sent.pop(one.attributes["name"], None)
    for box in form.all("input", checked=True):
        sent.setdefault(box.attributes["name"], []).append(box.attributes.get("value", "on"))
    for choice in form.all("select"):
        (option, *_) = choice.all("option", selected=True) or choice.all("option")
        sent[choice.attributes["name"]] = option.attributes["value"]
    return Page(visitor.client.post(form.attributes["action"], sent | typed, follow=True))


def asked(cast):
    return cast.clerk.get("actions").json()["results"]


def example(control):
    name, kind = control.attributes["name"], control.attributes.get("type")
    if control.tag == "select":
        return (control.all("option")[-1].attributes["value"],) * 2
    if kind == "file":
        return SimpleUploadedFile("proof.png", PNG), "proof.png"
    if kind == "checkbox":
        return "on", True
    return TYPED.get(name.replace(".", "_").rpartition("_")[2], ("wax1", "wax1"))


def at(arguments, path):
    for part in path.split("."):
        arguments = arguments[int(part) if part.isdigit() else part]
    return arguments[0]["name"] if isinstance(arguments, list) else arguments


def test_every_write_tool_is_asked_for_with_every_argument(candles, clerk):
    for name, tool in WRITE_TOOLS.items():
        if not clerk.member.can(tool.permission):
            continue
        page = clerk.speaks("ar").opens(f"ask/{name}")
        form = page.one(id="ask")
        assert [label.text for label in form.all("label") if label.text.isascii()] == [], name
        controls = [one for one in form.all(name=True, id=True) if one.attributes.get("type") != "hidden"]
        controls = [one for one in controls if one.attributes["name"] != "attachments"]
        examples = {one.attributes["name"]: example(one) for one in controls}
        assert {path.partition(".")[0] for path in examples} == set(tool.arguments.model_fields), name
        assert send(clerk, form).status == 400, name

        shown = send(clerk, form, **{path: typed for path, (typed, _) in examples.items()})

        assert [problem.text for problem in shown.all(class_="problem")] == [], name
        action = candles.clerk.get(f"actions/{shown.response.request['PATH_INFO'].rpartition('/')[2]}").json()
        stored = {path: str(at(action["arguments"], path)).lower() for path in examples}
        assert (action["tool"], stored) == (name, {path: str(read).lower() for path, (_, read) in examples.items()})


def test_rows_are_added_and_blamed_in_place_and_sent_once(candles, clerk):
    with candles.scope():
        listing = {"name": "Courier", "address": "courier@example.com", "category": "courier"}
        Payee.objects.create(shop=candles.shop, listed_at=timezone.now(), **listing)
    key = str(uuid.uuid4())
    form = clerk.opens("ask/create_payout", {"items.0.recipient": "courier@example.com", "key": key}).one(id="ask")
    assert form.values["key"] != key
    assert (
        form.one("datalist", id="items.0.recipient-suggestions").one("option").attributes["value"]
        == "courier@example.com"
    )

    for _ in range(2):
        page = send(clerk, form, more="items", **{"items.0.amount": "$18"})
        form = page.one(id="ask")
        assert (page.status, page.all(class_="problem")) == (200, [])
    wrong = send(clerk, form, reason="Last\r\nweek", **{"items.2.recipient": "courier", "items.2.amount": "1.250"})

    assert {problem.attributes["id"]: problem.text[:14] for problem in wrong.all(class_="problem")} == {
        "id_items.2.recipient_error": "Write an email",
        "id_items.2.amount_error": "That can be re",
    }
    assert asked(candles) == []
    mended = {"items.2.recipient": "courier@example.com", "items.2.amount": "٧"}
    for _ in range(2):
        send(clerk, wrong.one(id="ask"), **mended)
    work()
    assert candles.paypal.paid_out() == [("courier@example.com", "18.00"), ("courier@example.com", "7.00")]
    assert [action["arguments"]["reason"] for action in asked(candles)] == ["Last\nweek"]
    assert send(clerk, wrong.one(id="ask"), **mended | {"items.2.amount": "8"}).status == 409


def test_files_outlast_a_mistake(candles, clerk):
    form = clerk.opens("ask/provide_dispute_evidence", {"dispute_id": "PP-D-1234567"}).one(id="ask")
    files = [SimpleUploadedFile("proof.png", PNG), SimpleUploadedFile("notes.doc", b"words")]

    wrong = send(clerk, form, files=files, evidence_type="OTHER", notes="See the photo")

    assert "notes.doc is not a JPG" in wrong.one(id="id_files_error").text
    send(clerk, wrong.one(id="ask"))
    (action,) = asked(candles)
    assert [file["name"] for file in action["arguments"]["files"]] == ["proof.png"]


def test_an_id_is_chosen_among_the_shops_own_objects(candles, souq, clerk):
    ours, _ = (
        cast.clerk.propose("create_order", amount="9", currency="USD", description=f"Box of {cast.shop.pk}")
        for cast in (candles, souq)
    )
    work()

    options = [option.text for option in clerk.opens("ask/pay_order").one(id="id_order_id").all("option")]

    order_id = candles.clerk.sees(ours)["paypal_id"]
    assert options == ["Choose…", f"Box of candles · $9.00 · waiting for the buyer · {order_id}"]


def test_posted_text_can_fill_a_form_in_without_sending_it(candles, clerk):
    terms = {"amount": "5", "currency": "USD", "description": "Wax"}

    page = send(clerk, clerk.opens("ask/create_order").one(id="ask"), prefill="1", **terms)

    assert (page.status, page.one(id="ask").values["description"], asked(candles)) == (200, "Wax", [])


def test_a_tool_that_only_reads_or_is_switched_off_has_no_form(candles, clerk):
    candles.owner.extend_policy("tools_off: [create_order]")

    assert [clerk.opens(f"ask/{tool}").status for tool in ("get_order", "create_order")] == [404, 403]
