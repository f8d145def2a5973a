from collections import Counter

import pytest
from django.apps import apps
from django_scopes import ScopeError, scopes_disabled

from audit import chain
from merchants.errors import Invalid
from merchants.models import Member, Notification, Token
from merchants.roles import Role
from merchants.tenancy import ShopOwned
from tests.factories import ShopFactory

NOT_A_SHOPS_ROWS = {
    "User",
    "Shop",
    "Heartbeat",
    "KeyMark",
    "Tally",
    "PasswordReset",
    "EndpointState",
    "FirstRunLink",
    "Verification",
    "Head",
    "Entry",
    "PersonalText",
    "RetiredKey",
}


def test_every_model_is_scoped_unless_listed():
    ours = ("agent", "approvals", "audit", "config", "merchants", "paypal_gateway", "policy")
    models = [model for label in ours for model in apps.get_app_config(label).get_models()]

    assert {model.__name__ for model in models if not issubclass(model, ShopOwned)} == NOT_A_SHOPS_ROWS


def test_a_query_needs_a_scope_and_sees_one_shop(candles, souq):
    with pytest.raises(ScopeError):
        Member.objects.count()
    with souq.scope():
        assert set(Member.objects.values_list("shop", flat=True)) == {"souq"}


def test_a_query_takes_nothing_over_from_the_one_before(candles, souq):
    def seen():
        assert not Member.objects.filter(user__email="nobody@example.com")
        return Counter(Member.objects.values_list("shop", flat=True))

    with candles.scope():
        assert seen() == {"candles": 3}
        with souq.scope():
            assert seen() == {"souq": 3}
        with scopes_disabled():
            assert seen() == {"candles": 3, "souq": 3}
        assert Member.objects.with_scope(shop="souq").first().shop == souq.shop
        assert seen() == {"candles": 3}


def test_another_shops_row_cannot_be_saved(candles, souq):
    row = Notification(shop=candles.shop, member=candles.owner.member, message={}, path="/")
    with souq.scope():
        with pytest.raises(ScopeError):
            row.save()
        with pytest.raises(ScopeError):
            Notification.objects.bulk_create([row])


def test_two_shops_are_never_locked_together(candles, souq):
    with chain.locked("candles"), pytest.raises(RuntimeError), chain.locked("souq"):
        pass


def test_a_person_has_a_role_and_a_token_in_each_of_their_shops(candles, souq):
    in_souq = souq.hire(Role.CLERK, email=candles.owner.member.user.email.upper())

    assert in_souq.member.user == candles.owner.member.user
    assert [person.get("audit/checkpoint").status_code for person in (candles.owner, in_souq)] == [200, 403]


def test_a_token_is_stored_as_a_hash_and_ends_with_the_membership(candles):
    with candles.scope():
        assert candles.clerk.token.removeprefix("tg_") not in str(list(Token.objects.values()))
        Member.objects.filter(role=Role.CLERK).update(is_active=False)

    assert candles.clerk.get("actions").status_code == 401


@pytest.mark.parametrize("fields", [{"time_zone": "Mars/Olympus"}, {"language": "xx"}])
def test_a_shop_needs_a_real_zone_and_language(db, fields):
    with pytest.raises(Invalid):
        ShopFactory(**fields)
