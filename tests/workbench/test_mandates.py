import json

from merchants.agents import revoke_agent
from policy.mandates import Mandate
from tests.cast import codes
from tests.factories import SETUP
from tests.pages.visitor import Visitor
from tests.purchases.buying import SUPPLIER, buy, charged, item, link_wallet, list_supplier
from tests.scripted_model import says
from tests.workers import work

SENTENCE = "Packaging up to $90 a week, ask me above $40, and no subscriptions or gift cards"
READING = ["", "/try", "/history", "/version"]
EDITING = [
    "/edit",
    "/draft",
    *(
        f"/draft/{page}"
        for page in [
            "form",
            "rule",
            "limit",
            "settings",
            "currencies",
            "tools",
            "presets",
            "try",
            "replay",
            "review",
            "merge",
            "discard",
        ]
    ),
]


def root(bot):
    return f"agents/{bot.agent.pk}/mandate"


def boxes(bot, amount, name="Shipping boxes", **more):
    return buy(bot, item(name, amount), instruction=f"Order {name}", **more)


def test_the_sentence_becomes_a_mandate_that_real_purchases_meet(candles, clock, owner, partner):
    bot = candles.enlist("Packer")
    at, policy = root(bot), owner.active
    owner.says("Refunds over $5 need a manager")
    assert "This agent has no mandate" in owner.opens(at).text

    page = owner.saves(f"{at}/draft", {"text": SENTENCE})
    beside = [one.text for one in page.all(class_="clause")]
    assert "No listed payee or wallet has the category “packaging”" in beside[0]
    assert beside[1].startswith("ask me above $40 An agent's purchase over $40 needs an owner's approval")
    assert not any("Otherwise" in one for one in beside)
    link_wallet(candles, clock, category="packaging")
    list_supplier(candles)

    review = owner.opens(f"{at}/draft/review")
    assert "whatever no rule covers is denied" in review.one(id="first-mandate").text
    assert "No listed payee" not in review.text
    assert [one.text.split()[0] for one in review.one("main").all("h2")] == ["Looser", "Tighter"]
    assert "Version 1 is now the mandate of Packer." in owner.saves(f"{at}/draft/review").text
    assert (owner.active, "over: 5 USD" in owner.draft) == (policy, True)
    assert "version 1 of an agent's mandate" in json.dumps(partner.person.news())

    answers = [
        boxes(bot, "40.00"),
        boxes(bot, "40.01"),
        boxes(bot, "5.00", "Gift card"),
        boxes(bot, "5.00", "Monthly box subscription"),
        boxes(bot, "5.00", supplier=SUPPLIER, invoice_ref="A-1"),
        bot.refund(candles.sale(), "1.00"),
        boxes(bot, "39.00"),
        boxes(bot, "11.01"),
    ]
    work()
    assert [(one["decision"], codes(one)[-1]) for one in answers] == [
        ("allow", "packaging-fine"),
        ("needs_approval", "packaging-approval"),
        ("deny", "gift-card-subscription-never"),
        ("deny", "gift-card-subscription-never"),
        ("deny", "outside_mandate"),
        ("deny", "outside_mandate"),
        ("allow", "packaging-fine"),
        ("deny", "packaging-limit"),
    ]
    assert sorted(charged(candles)) == ["250.00", "39.00", "40.00"]
    assert "$11.00 left of $90.00" in Visitor(candles.clerk).opens(at).text

    def tried(path, **facts):
        return owner.opens(f"{at}{path}", {"tool": "request_purchase", "category": "packaging", **facts}).one(
            id="verdict"
        )

    assert tried("/try", amount="11").one("h2").text == "Allowed"
    assert tried("/try", amount="12").one("h2").text == "Denied"
    assert tried("/try", amount="1", looks_like="crypto").one("h2").text == "Needs approval"

    candles.clerk.refund(candles.sale(), "1.00")
    unchanged = owner.opens(f"{at}/draft/replay").text
    assert "Answered differently (0)" in unchanged
    assert "All (8)" in unchanged
    assert "Answered differently (0)" in partner.opens("policy/draft/replay").text
    owner.saves(f"{at}/draft", {"text": "Packaging up to $200 a week. Ask me above $39"})
    assert "Answered differently (2)" in owner.opens(f"{at}/draft/replay").text
    assert tried("/draft/try", amount="12").one("h2").text == "Allowed"
    candles.owner.set_policy(
        policy.replace("rules:", "rules:\n  - {id: none, when: {tool: request_purchase}, then: deny}", 1)
    )
    assert tried("/draft/try", amount="12").one("h2").text == "Denied"


def test_presets_forms_and_going_back(candles, owner, partner):
    bot = candles.enlist("Helper")
    at = root(bot)
    assert [one.attributes["value"] for one in owner.opens(f"{at}/draft/presets").all("button", name="preset")] == list(
        Mandate
    )
    owner.saves(f"{at}/draft/presets?preset=support&currency=USD", {"small-refund.amount.up_to-USD": "10"})
    assert {"self_approval", "anomaly"}.isdisjoint(owner.form(f"{at}/draft/settings").values)
    assert {"role", "requester", "asked_by"}.isdisjoint(owner.form(f"{at}/draft/limit").values)
    owner.saves(f"{at}/draft/settings", {"length": "2"})
    owner.saves(f"{at}/draft/tools", {"all_off": "list_invoices"})

    assert "Version 1" in partner.saves(f"{at}/draft/review").text  # An empty one, which denies every write.
    assert "mandate" not in json.dumps(owner.person.news())
    assert bot.refund(candles.sale(), "10.00")["decision"] == "deny"
    owner.saves(f"{at}/draft/merge")
    owner.saves(f"{at}/draft/review")
    assert [bot.refund(candles.sale(), amount)["decision"] for amount in ("10.00", "11.00")] == [
        "allow",
        "needs_approval",
    ]
    assert "list_invoices" not in json.dumps(bot.get("tools").json())

    assert "Version 3 is now the mandate" in owner.saves(f"{at}/version?number=1").text
    assert bot.refund(candles.sale(), "10.00")["decision"] == "deny"
    assert [len(owner.opens(f"{path}/history").one("main").all("li")) for path in (at, "policy")] == [3, 1]


def test_naming_a_risky_kind_can_loosen_a_mandate(candles, owner):
    at = root(candles.enlist("Buyer", "{version: 1, currencies: [USD], rules: [{id: any, when: {}, then: allow}]}"))
    owner.saves(f"{at}/draft", {"text": "No subscriptions over $20"})
    assert "Look closely at what gets looser" in owner.opens(f"{at}/draft/review").text


def test_the_model_is_told_that_it_writes_a_mandate(candles, owner, model):
    at = root(candles.enlist())
    model.script(says(json.dumps({"clauses": [{"text": "Shun crypto", "outcome": "deny", "looks_like": ["crypto"]}]})))
    owner.saves(f"{at}/draft", {"text": "Shun crypto"})
    work("planner")
    assert "has written a mandate" in json.dumps(model.requests)
    assert "looks like cryptocurrency" in owner.opens(f"{at}/draft").one(class_="clause").text


def test_who_may_see_and_change_a_mandate(candles, souq, owner):
    source = Mandate.BUYER.source("USD")
    bot, theirs, manager = candles.enlist("Buyer", source), souq.enlist("Theirs", source), Visitor(candles.manager)
    at = root(bot)

    def statuses(visitor, path, pages):
        return {visitor.opens(path + page).status for page in pages}

    assert statuses(owner, at, READING + EDITING) == statuses(manager, at, READING) == {200}
    assert statuses(manager, at, EDITING) == {403}
    assert statuses(owner, root(theirs), READING + EDITING) == {404}

    def put(person, path, **body):
        return person.call("put", path, {"yaml": source, **body}).status_code

    assert [put(one, at) for one in (bot, candles.manager, souq.owner)] == [403, 403, 404]
    assert [one.get(at).status_code for one in (bot, candles.manager, souq.owner)] == [403, 403, 404]
    assert [put(candles.owner, at, version=number) for number in (0, 1, 1, 10**30)] == [409, 200, 409, 409]
    assert [put(candles.owner, "policy", version=number) for number in (1, 1)] == [200, 409]
    assert (put(candles.owner, at, yaml="rules: 3"), candles.owner.get(at).json()["version"]) == (400, 2)
    fresh = root(candles.enlist("New"))
    assert (candles.owner.get(fresh).json()["error"]["code"], put(candles.owner, fresh, version=0)) == (
        "no_mandate",
        200,
    )

    with candles.scope():
        revoke_agent(agent=bot.agent, actor=SETUP)
    assert (statuses(owner, at, READING), statuses(owner, at, EDITING)) == ({200}, {409})
    back = owner.client.post(f"/s/{candles.shop.pk}/{at}/version?number=1", {"active": "2"})
    assert (back.status_code, put(candles.owner, at), candles.owner.get(at).json()["version"]) == (409, 409, 2)
