import pytest

from approvals.catalogue import VOCABULARY
from audit.format import sha256
from merchants.errors import Conflict, Invalid, NotAllowed, NotFound
from merchants.roles import Role
from policy.services import active_version, change_time_zone, roll_back, versions
from tests.policy.test_compiler import SMALL, STANDARD


def test_a_new_shop_starts_with_the_standard_policy(candles):
    assert candles.clerk.get("policy").json()["yaml"] == STANDARD


def test_the_owner_activates_a_new_version_and_the_log_names_it(candles):
    response = candles.owner.call("put", "policy", {"yaml": SMALL})

    assert (response.status_code, response.json()["version"], response.json()["yaml"]) == (200, 2, SMALL)
    assert candles.log("policy.activated")[-1].data == {"version": 2, "sha256": sha256(SMALL.encode())}


def test_a_policy_with_mistakes_is_refused_and_the_active_one_stays(candles):
    response = candles.owner.call("put", "policy", {"yaml": SMALL.replace("amount", "amout")})

    assert (response.status_code, [error["line"] for error in response.json()["error"]["errors"]]) == (400, [5])
    assert response.json()["error"]["message"].startswith("Line 5: Unknown “amout”")
    assert candles.owner.get("policy").json()["version"] == 1


def test_an_escape_that_is_not_text_is_a_mistake_like_any_other(candles):
    assert candles.owner.call("put", "policy", {"yaml": SMALL + '"\\ud800": 1'}).status_code == 400


def test_a_version_cannot_be_changed(candles):
    with candles.scope(), pytest.raises(TypeError):
        active_version().save()


def test_a_rollback_is_a_new_version_and_the_other_owners_hear_only_of_a_loosening(candles):
    partner, owner = candles.hire(Role.OWNER), candles.owner.member
    candles.owner.set_policy(STANDARD.replace("max: 200 USD", "max: 199.99 USD"))
    assert partner.news() == []

    with candles.scope():
        for refusal, member, number, seen in [
            (NotAllowed, candles.manager.member, 1, 2),
            (NotFound, owner, 9, 2),
            (Conflict, owner, 1, 1),
        ]:
            with pytest.raises(refusal):
                roll_back(member=member, number=number, vocabulary=VOCABULARY, edited_from=seen)
        roll_back(member=owner, number=1, vocabulary=VOCABULARY, edited_from=2)
        history = [(version.number, version.author, version.restores) for version in versions()]
    assert history == [(3, owner, 1), (2, owner, None), (1, None, None)]
    assert candles.clerk.get("policy").json()["yaml"] == STANDARD
    assert (["version 3" in news for news in partner.news()], candles.owner.news()) == ([True], [])

    partner.set_policy(STANDARD.replace("max: 200 USD", "max: 200.01 USD"))
    assert ["version 4" in news for news in candles.owner.news()] == [True]


def test_only_an_owner_changes_the_time_zone_and_it_is_logged_and_told(candles):
    partner, before = candles.hire(Role.OWNER), candles.shop.time_zone
    with candles.scope():
        for refusal, person, zone in [(NotAllowed, candles.manager, "Asia/Tokyo"), (Invalid, candles.owner, "../x")]:
            with pytest.raises(refusal):
                change_time_zone(member=person.member, time_zone=zone)
        change_time_zone(member=candles.owner.member, time_zone="Asia/Tokyo")

    assert [entry.data for entry in candles.log("shop.time_zone_changed")] == [
        {"from": before, "time_zone": "Asia/Tokyo"}
    ]
    assert ["Asia/Tokyo" in news for news in partner.news()] == [True]
