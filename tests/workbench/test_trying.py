"""What is left of a limit, trying a request, and the replay."""

from collections import Counter

from policy.mandates import Mandate
from policy.views import urlpatterns
from tests.pages.visitor import Visitor
from tests.workbench.editing import SENTENCE
from tests.workers import work


def test_staff_see_what_is_left_and_try_a_request_on_the_active_policy_only(candles, owner):
    candles.clerk.refund(candles.sale(), "45.00")
    owner.says(SENTENCE)
    clerk, asked = Visitor(candles.clerk), {"tool": "create_refund", "amount": "٤٠"}

    assert "$155.00 left of $200.00" in clerk.opens("policy").text
    assert clerk.opens("policy/try", asked).one(id="verdict").text.startswith("Allowed")
    assert "refund-repeat" in clerk.opens("policy/try", asked | {"repeat": "true"}).one(id="verdict").text
    assert "over $30 needs a manager" in owner.opens("policy/draft/try", asked).one(id="verdict").text
    assert "Give an amount above zero." in clerk.opens("policy/try", {"tool": "create_refund"}).text


def test_the_replay_charts_lists_and_counts_what_would_differ(candles, owner):
    assert "nothing to replay" in owner.opens("policy/draft/replay").text
    for amount in ("10.00", "35.00", "45.00"):
        candles.clerk.refund(candles.sale(), amount)
    work()
    owner.says(SENTENCE)

    page = owner.opens("policy/draft/replay")

    assert "would have added 2 approvals" in page.text
    bars = [
        [(bar.attributes["class"], bar.attributes["height"]) for bar in one.all("rect")] for one in page.all("figure")
    ]
    assert bars == [[("tone-good", "3")], [("tone-good", "1"), ("tone-wait", "2")]]
    assert page.all("table")[1].text.endswith("1 (3) 2 (0) 0 (0)")
    assert [one.text for one in page.all(class_="before-after")] == ["Before Allowed After Needs approval"] * 2
    assert len(owner.opens("policy/draft/replay?all=1").all(class_="before-after")) == 3


def test_every_page_has_one_heading_named_controls_and_nothing_inline(candles, owner):
    agent = candles.enlist(mandate=Mandate.BUYER.source("USD")).agent
    owner.says(SENTENCE)
    owner.speaks("ar")
    for route in urlpatterns:
        page = owner.opens(str(route.pattern).replace("<int:agent_id>", str(agent.pk)))
        fields = [
            one
            for tag in ("input", "select", "textarea")
            for one in page.all(tag)
            if one.attributes.get("type") != "hidden"
        ]

        assert (page.status, len(page.all("h1")), page.all(style=True)) == (200, 1, []), route
        assert max(Counter(one.attributes["id"] for one in page.all(id=True)).values()) == 1, route
        assert {one.attributes["id"] for one in fields} <= {
            one.attributes["for"] for one in page.all("label", for_=True)
        }
