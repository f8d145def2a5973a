"""Reviewing, activating and rolling back, also when someone else is editing."""

from policy.merging import merge
from tests.pages.visitor import Visitor

LARGE = "create_refund, amount: {over: 50 USD}"


def large(amount):
    return LARGE.replace("50", str(amount))


def test_the_review_says_what_changes_and_activates_only_what_it_showed(candles, owner):
    owner.rewrites(LARGE, large(75))
    owner.rewrites("max: 2000 USD", "max: 1500 USD")
    review = owner.opens("policy/draft/review")
    looser, tighter = (section.text for section in review.one("main").all("section"))

    assert looser.startswith("Looser 1 A refund of $50.01, when the payment has no other refund.")
    assert "Before Needs approval refund-large After Allowed refund-small" in looser
    assert "After Denied daily-outflow" in tighter

    owner.rewrites(large(75), large(900))
    refused = owner.saves(review.one("main").one("form"))
    assert (refused.status, candles.owner.get("policy").json()["version"]) == (409, 1)

    owner.saves(refused.one("main").one("form"))
    assert large(900) in owner.active
    assert "nothing to activate" in owner.opens("policy/draft/review").text


def test_a_rollback_shows_what_it_loosens_and_is_the_owners(candles, owner):
    first = owner.active
    owner.rewrites(LARGE, large(10))
    owner.activates()
    page, clerk = owner.opens("policy/version?number=1"), Visitor(candles.clerk)
    form = page.one("main").one("form")

    assert "Looser 1 A refund of $10.01" in page.text
    assert not clerk.opens("policy/version?number=1").one("main").all("form")
    assert clerk.submits(form).status == 403
    assert [owner.opens(f"policy/version?number={number}").status for number in (3, "x", "9" * 30)] == [404] * 3

    owner.saves(form)
    assert owner.active == first
    assert owner.saves(form).status == 409
    newest = clerk.opens("policy/history").one("main").all("li")[0].text
    assert newest.startswith(f"Version 3 Active Activated by {owner.member.name}")
    assert newest.endswith("It brought back version 1.")


def test_two_owners_editing_at_once_lose_nothing(owner, partner):
    owner.rewrites(LARGE, large(75))
    owner.rewrites("max: 200 USD", "max: 250 USD")
    partner.rewrites(LARGE, large(20))
    partner.rewrites("{over: 1000 USD}", "{over: 800 USD}")
    partner.activates()

    assert "Version 2 was activated while you were editing" in owner.opens("policy/draft").text
    page = owner.opens("policy/draft/merge")
    assert [large(75) in one.text for one in page.one(class_="pair").all("pre")] == [True, False]

    owner.saves(page.one("main").one("form"), {"theirs": "1"})

    assert owner.draft == partner.active.replace("max: 200 USD", "max: 250 USD")
    assert "while you were editing" not in owner.opens("policy/draft").text


def test_two_tabs_of_one_owner_lose_nothing(owner):
    first, second = owner.form("policy/edit"), owner.form("policy/edit")
    rule, settings = owner.form("policy/draft/rule?id=refund-large"), owner.form("policy/draft/settings")
    owner.saves("policy/draft/settings", {"release": "on"})
    owner.saves(settings, {"anomaly": "on"})
    owner.rewrites(LARGE, large(75), first)

    clash = owner.rewrites(LARGE, large(80), second)
    assert (clash.status, large(75) in owner.draft) == (409, True)
    owner.saves(clash.one("main").one("form"))
    assert large(80) in owner.draft

    clash = owner.saves(rule, {"amount-from-USD": "85"})
    assert (clash.status, large(80) in owner.draft) == (409, True)
    owner.saves(clash.one("main").one("form"))
    draft = owner.draft
    assert [part for part in (large(85), "release: manual", "anomaly: true") if part not in draft] == []


def test_a_faulty_draft_is_kept_until_it_is_discarded(owner):
    owner.rewrites("then: deny", "then: denny")

    assert "Did you mean “deny”?" in owner.opens("policy/draft/review").text
    assert "denny" in owner.draft
    owner.saves("policy/draft/discard")
    assert owner.draft == owner.active


def test_a_rule_that_can_never_match_is_marked_on_its_line(owner):
    page = owner.rewrites(
        "  - id: order-large", "  - {id: late, when: {tool: create_refund}, then: deny}\n  - id: order-large"
    )

    (line,) = (one for one in page.one(class_="source").all("li") if one.all(class_="note"))
    assert "id: late" in line.text
    assert "The rule late can never match" in line.text
    assert "The rule late can never match" in owner.opens("policy/draft/review").text


def test_merging_keeps_both_additions_and_never_mixes_one_rule():
    def text(*rules):
        return "rules:\n" + "".join(
            f"  - id: {name}\n    when: {when}\n    then: {then}\n" for name, when, then in rules
        )

    base = text("a1x", "b1x")

    assert merge(base=base, mine=text("a1x", "m1x", "b1x"), theirs=text("a1x", "t1x", "b1x")).source == text(
        "a1x", "t1x", "m1x", "b1x"
    )
    assert merge(base=base, mine=text("a2x", "b1x"), theirs=text("a1x")).source == text("a2x")
    for mine, theirs in [(["a2x", "b1x"], ["a1y", "b1x"]), (["a2x", "b1x"], ["b1x"]), (["b1x", "a1x"], ["a2x", "b2x"])]:
        merged = merge(base=base, mine=text(*mine), theirs=text(*theirs))
        assert merged.clashes, (mine, theirs)


def test_the_time_zone_is_changed_and_logged(candles, owner):
    assert owner.saves("policy/time-zone", {"time_zone": "Mars/Olympus"}).status == 400

    assert (
        "follow the time zone Saudi Arabia (Riyadh)"
        in owner.saves("policy/time-zone", {"time_zone": "Asia/Riyadh"}).text
    )
    assert len(candles.log("shop.time_zone_changed")) == 1
