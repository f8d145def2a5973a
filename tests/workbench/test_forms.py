"""The form view, the tool switches and the presets."""

from merchants.text import without_marks
from tests.pages.visitor import Visitor
from tests.workbench.editing import filled

EVERYTHING = """\
version: 1
currencies: [USD, EUR]
rules:
  - id: all  # Keep me.
    when:
      tool: [create_refund, create_payout]
      amount: {over: [5 USD, 4 EUR], at_least: [6 USD, 6 EUR], under: [90 USD, 80 EUR]}
      payment_age: {over: 12h}
      refunded_share: {at_least: 50%}
      customer_refunds: {up_to: 0}
      repeat: False
      category: [Courier, software]
      hours: [22:00-06:00]
      weekday: friday
    then: needs_approval
    approvers: {role: owner, count: 2}
limits:
  - {id: few, when: {}, window: 36h, per: payee, max_count: 0, then: deny}
"""


def comments(source):
    return [line.partition("#")[2] for line in source.splitlines() if "#" in line]


def test_a_form_saved_as_it_was_shown_changes_nothing(candles, owner):
    candles.owner.set_policy(EVERYTHING)

    for path in (
        "rule?id=all",
        "limit?id=few",
        "settings",
        "tools",
        "currencies?chosen=1&currencies=EUR&currencies=USD",
    ):
        assert "Saved in your draft" in owner.saves(f"policy/draft/{path}").text, path
        assert owner.draft == EVERYTHING, path


def test_rules_limits_order_and_settings_are_edited_and_the_comments_stay(candles, owner):
    before = owner.active
    owner.saves("policy/draft/rule?id=refund-large", {"amount-from-USD": "$١٬٢٠٠٫٥", "approver": "owner"})
    owner.saves("policy/draft/rule", {"tool": "create_refund", "role": "clerk", "then": "deny", "name": "no clerks"})
    owner.saves("policy/draft/limit", {"max_count": "٣", "window": "rolling", "length": "2", "per": "customer"})
    owner.saves("policy/draft/rule?id=tracking", {"remove": "1"})
    owner.saves("policy/draft/form", {"up": "refund-repeat"})
    owner.saves("policy/draft/settings", {"length": "2", "unit": "d", "anomaly": "on"})

    draft = owner.draft
    assert comments(draft) == comments(before)
    assert "{over: 1200.50 USD}" in draft
    assert "id: tracking" not in draft
    assert draft.index("id: no-clerks") < draft.index("id: refund-repeat") < draft.index("id: refund-large")
    words = owner.opens("policy/draft").text
    assert "beyond 3 requests within 2 hours, counted for each customer" in words
    assert "waiting after 2 days expires" in words
    assert owner.active == before

    owner.activates()
    assert candles.clerk.refund(candles.sale(), "1.00")["decision"] == "deny"


def test_a_mistake_in_a_form_is_named_and_what_was_typed_is_kept(owner):
    mistakes = [
        ("rule?id=refund-large", "amount-from-USD", "12,50", "Write an amount in figures"),
        ("rule?id=refund-large", "hours", "9 to 5", "24-hour clock"),
        ("rule?id=refund-large", "name", "refund-small", "Duplicate id"),
        ("limit?id=daily-refunds", "max_count", "4", "either an amount or a number"),
        ("settings", "length", "99999", "a year at most"),
    ]
    for path, field, typed, message in mistakes:
        page = owner.saves(f"policy/draft/{path}", {field: typed})
        assert (page.status, page.one("input", name=field).attributes["value"]) == (400, typed)
        assert message in page.text
    assert owner.draft == owner.active


def test_a_currency_is_added_with_an_amount_for_every_place(owner):
    form = owner.form("policy/draft/currencies?chosen=1&currencies=EUR&currencies=USD")
    assert owner.saves(form).status == 400

    owner.saves(form, {name: "45" for name in filled(form) if name.endswith("-EUR")})

    assert "currencies: [USD, EUR]" in owner.draft
    assert "refund over $50 or €45" in owner.opens("policy/draft").text


def test_an_area_that_is_off_leaves_the_menus(candles, owner):
    def menu():
        return Visitor(candles.clerk).opens("more").text

    other_tab = owner.form("policy/draft/tools")
    (checkouts,) = (one for one in other_tab.all("fieldset") if one.one("legend").text == "Checkouts")
    assert {"create_order", "pay_order", "list_orders"} <= set(filled(checkouts)["on"])
    owner.saves("policy/draft/tools", {"all_off": "list_transactions"})
    owner.saves(other_tab, {"on": [name for name in filled(other_tab)["on"] if name != "list_orders"]})
    assert "Payments" in menu()
    assert "Checkouts" in menu()

    assert "After The tool is off" in owner.opens("policy/draft/review").text
    owner.activates()

    assert "Payments" not in menu()
    assert "Checkouts" not in menu()
    tools = {tool["name"] for tool in candles.clerk.get("tools").json()["results"]}
    assert tools & {"create_refund", "list_orders", "create_order"} == {"create_order"}


def test_a_preset_suggests_amounts_from_the_shops_sales_in_its_currency(candles, owner):
    for amount in ("10.00", "20.00", "33.00", "40.00", "120.00"):
        candles.sale(amount, "EUR")
    assert filled(owner.form("policy/draft/presets"))["currency"] == "EUR"
    form = owner.form("policy/draft/presets?preset=one_person&currency=EUR")
    unknown = {name: "500" for name, value in filled(form).items() if value == [""]}

    assert filled(form)["refund_free-EUR"] == ["66.00"]
    assert "from the shop's own history" in form.text
    assert owner.saves(form).status == 400
    assert "cannot be less than" in owner.saves(form, unknown | {"refund_ceiling-EUR": "5"}).text

    words = owner.saves(form, unknown).text
    assert "refund over €66 needs" in words
    assert "may approve their own request" in words
    assert "currencies: [USD]" in owner.active


def test_adding_a_currency_keeps_an_amount_that_another_tab_changed(owner):
    form = owner.form("policy/draft/currencies?chosen=1&currencies=USD&currencies=EUR")
    owner.says("Refunds over $30 need a manager")

    owner.saves(form, {name: "40" for name in form.values if name.endswith("EUR") and "initial" not in name})

    assert "create_refund, amount: {over: [30 USD, 40 EUR]}" in owner.draft


def test_a_name_is_refused_where_a_rule_needs_an_address(owner):
    page = owner.saves("policy/draft/rule", {"requester": "sam@example.com, Huda", "then": "deny"})

    assert "“Huda” is not an address" in without_marks(page.text)
    assert owner.draft == owner.active
