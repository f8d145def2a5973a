import pytest

from tests.pages.visitor import state
from tests.workers import work


def buyers(page):
    return [one.text for one in page.all(class_="sale-buyer")]


def asked(cast):
    return [action["arguments"] for action in cast.owner.get("actions").json()["results"]]


def test_the_list_is_newest_first_and_paged(candles, clerk, clock, monkeypatch):
    monkeypatch.setattr("paypal_gateway.views.payments.PAGE_SIZE", 2)
    for name in ("First", "Second", "Third"):
        candles.sale(payer_name=f"{name} Buyer")
        clock.jump(minutes=1)

    page = clerk.opens("payments")

    assert buyers(page) == ["Third Buyer", "Second Buyer"]
    assert buyers(clerk.opens("payments" + page.one("a", rel="next").attributes["href"])) == ["First Buyer"]
    assert clerk.opens("payments", {"page": "many"}).status == 200


def test_a_search_finds_a_name_in_the_other_script(candles, clerk):
    candles.sale(payer_name="Layla Hassan")
    candles.sale(payer_name="Tom Whitaker")

    assert buyers(clerk.opens("payments", {"q": "ليلى"})) == ["Layla Hassan"]


@pytest.mark.parametrize("query", ["Nobody", "a\x01b", "AAAAAAAAAAAAAAAA1"])
def test_an_empty_result_explains_itself(candles, clerk, look_ups_are_instant, query):
    candles.sale()

    assert "differs from the shop's" in clerk.opens("payments", {"q": query}).one(class_="empty").text


def test_an_id_that_the_mirror_lacks_is_looked_up(candles, clerk, look_ups_are_instant):
    opened, searched = (candles.paypal.sell(payer_name=name, notify=False) for name in ("Ben Pike", "Mei Tanaka"))

    assert "Ben Pike" in clerk.opens(f"payments/{opened}").text
    assert buyers(clerk.opens("payments", {"q": searched.lower()})) == ["Mei Tanaka"]


@pytest.mark.parametrize("capture_id", ["AAAAAAAAAAAAAAAA1", "not-an-id"])
def test_an_id_that_paypal_lacks_too_is_not_found(clerk, look_ups_are_instant, capture_id):
    page = clerk.opens(f"payments/{capture_id}")

    assert (page.status, "nothing with that id" in page.text) == (404, True)


def test_a_payment_shows_its_refunds_and_what_is_left(candles, clerk):
    capture_id = candles.sale()
    candles.clerk.refund(capture_id, "30.00")
    work()
    outside = candles.paypal.refund_in_dashboard(capture_id, "20.00")

    page = clerk.opens(f"payments/{candles.mirror(capture_id)}")

    assert page.one(class_="totals").text == "Paid $250.00 Left to refund $200.00"
    lines = {line.one(class_="money").text: line.text for line in page.one(class_="lines").all("li")}
    assert (lines["$30.00"][:4], lines["$20.00"][:22]) == ("Done", "Made outside Tillguard")
    assert outside in lines["$20.00"]


def test_a_disputed_payment_has_no_refund_form(candles, clerk):
    capture_id = candles.sale()
    dispute_id = candles.paypal.dispute(capture_id)
    candles.clerk.refund(capture_id, "5.00")
    work()

    page = clerk.opens(f"payments/{capture_id}")

    assert (dispute_id in page.text, "has an open dispute" in page.text, page.all(id="refund")) == (True, True, [])


def test_amounts_are_read_as_people_type_them(candles, clerk):
    path = f"payments/{candles.sale('2000.00')}"
    read_as = {
        "١٢٫٥٠": "12.50",
        "12,50": "12.50",
        "$1,200": "1200.00",
        " ۷ ": "7.00",
        "٢٠ دولار": "20.00",
        ".5": "0.50",
    }

    titles = {
        typed: clerk.submits(clerk.opens(path).one(id="refund"), amount=typed).one(class_="card-title").text
        for typed in read_as
    }

    assert {typed: title.split()[1].strip("$").replace(",", "") for typed, title in titles.items()} == read_as


def test_an_amount_that_is_not_plain_is_refused_and_nothing_is_lost(candles, clerk):
    form = clerk.opens(f"payments/{candles.sale()}").one(id="refund")
    problems = {
        "more than one way": ["1.250", "12 50", "1,2"],
        "above zero": ["0", "-5", "1e3", "half", "fifty", "50%", "soon", "5 or 6"],
        "made in USD": ["€5", "50 ريال"],
        "required": [""],
    }

    for problem, amounts in problems.items():
        for amount in amounts:
            typed = {"amount": amount, "reason": "Broken\njars", "note_to_payer": "Sorry"}
            page = clerk.submits(form, **typed)
            assert (page.status, problem in page.one(id="id_amount_error").text) == (400, True), amount
            assert page.one(id="refund").values.items() >= (typed | {"key": form.values["key"]}).items()
    assert asked(candles) == []


def test_the_catalogues_objections_stand_beside_their_fields(candles, clerk):
    form = clerk.opens(f"payments/{candles.sale('3000', 'JPY')}").one(id="refund")

    assert "more decimals" in clerk.submits(form, amount="10.50").one(id="id_amount_error").text
    assert "255" in clerk.submits(form, amount="10", note_to_payer="x" * 256).one(id="id_note_to_payer_error").text


def test_a_form_sent_twice_is_one_refund(candles, clerk):
    capture_id = candles.sale()
    form = clerk.opens(f"payments/{capture_id}").one(id="refund")

    pages = [clerk.submits(form, amount="20", reason="Late") for _ in range(2)]
    work()

    assert [state(page) for page in pages] == ["queued", "queued"]
    assert asked(candles) == [{"capture_id": capture_id, "amount": "20.00", "currency": "USD", "reason": "Late"}]
    assert candles.paypal.refunded() == ["20.00"]


def test_a_used_form_with_another_amount_warns_before_it_asks_again(candles, clerk):
    form = clerk.opens(f"payments/{candles.sale()}").one(id="refund")
    clerk.submits(form, amount="20")

    warned = clerk.submits(form, amount="25")

    assert (warned.status, "asked for a refund already" in warned.text, len(asked(candles))) == (409, True, 1)
    assert "$25.00" in clerk.submits(warned.one(id="refund")).one(class_="card-title").text


def test_the_list_is_closed_while_its_tool_is_off(candles, clerk):
    candles.owner.extend_policy("tools_off: [list_transactions]")

    assert clerk.opens("payments").status == 403
