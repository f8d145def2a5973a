import pytest

from audit.format import sha256
from policy.services import active_version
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
