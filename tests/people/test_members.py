from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from approvals import staffing
from merchants.errors import Refused
from merchants.roles import Role
from merchants.selectors import owners
from merchants.tenancy import in_shop
from tests.factories import MemberFactory, ShopFactory
from tests.pages.visitor import Visitor
from tests.people.browsing import Guest, signed_in, where
from tests.workers import work

TWO_APPROVALS = """
version: 1
currencies: [USD]
rules:
  - id: refunds
    when: {tool: create_refund}
    then: needs_approval
    approvers: {role: manager, count: 2}
"""


def test_a_demotion_withdraws_approvals_and_a_promotion_revives_nothing(candles):
    candles.owner.set_policy(TWO_APPROVALS)
    second, sale = candles.hire(Role.MANAGER), candles.sale()
    owner, manager = signed_in(candles.owner), signed_in(candles.manager)
    half_way, queued = candles.clerk.refund(sale, "10.00"), candles.clerk.refund(sale, "20.00")
    for approver, action in [(candles.manager, half_way), (candles.manager, queued), (second, queued)]:
        approver.does("approve", action)

    for role in ("clerk", "manager"):
        owner.fills(f"people/{candles.manager.member.pk}", "role", role=role)
    second.does("approve", half_way)
    work()

    assert [candles.clerk.sees(action)["state"] for action in (half_way, queued)] == ["pending_approval"] * 2
    assert not manager.is_signed_in
    assert candles.manager.get("actions").status_code == 401


def test_a_removal_ends_everything_and_a_return_revives_nothing(candles):
    owner, clerk, email = signed_in(candles.owner), signed_in(candles.clerk), candles.clerk.member.user.email
    waiting, robot = candles.clerk.refund(candles.sale(), "150.00"), candles.enlist().configure(run_by=candles.clerk)

    owner.fills(f"people/{candles.clerk.member.pk}/remove", "remove")
    back = Guest()
    assert "You are not in any shop" in back.signs_in(email).text
    assert where(back.fills(owner.invites(email, "manager"), "join")).startswith("/s/candles/")

    assert not clerk.is_signed_in
    assert candles.clerk.get("actions").status_code == 401
    assert candles.owner.sees(waiting)["state"] == "cancelled"
    assert robot.get("actions").json()["error"]["code"] == "paused"

    assert "You are not in any shop" in back.fills("leave", "leave").text
    assert owner.fills("leave", "leave").status == 409
    assert owner.client.post(f"/s/candles/people/{candles.owner.member.pk}", {"role": "clerk"}).status_code == 409


@pytest.mark.parametrize("each_other", [False, True])
def test_of_two_owners_who_race_one_stays(transactional_db, each_other):
    shop = ShopFactory()
    both, start = MemberFactory.create_batch(2, shop=shop, role=Role.OWNER), Barrier(2)

    def remove(by, whom):
        start.wait()
        try:
            with in_shop(shop):
                return bool(staffing.remove(by=by, member_id=whom.pk))
        except Refused:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(remove, both, both[::-1] if each_other else both)) == [False, True]
    with in_shop(shop):
        assert len(owners()) == 1


def test_only_an_owner_manages_people_and_only_this_shops(candles, souq):
    clerk, outsider = candles.clerk.member.pk, souq.clerk.member.pk
    about = ["people/{}", "people/{}/remove", "people/{}/reset-link"]
    paths = ["people", "people/safeguards", "people/invitations/1/revoke", *(path.format(clerk) for path in about)]
    for person, status in [(candles.manager, 403), (candles.hire(Role.ACCOUNTANT), 403), (souq.owner, 404)]:
        browser = person.browser()
        assert {browser.post(f"/s/candles/{path}", {"role": "owner"}).status_code for path in paths} == {status}

    browser = candles.owner.browser()
    strangers = [path.format(pk) for path in about for pk in (outsider, candles.enlist(path).member.pk, 10**30)]
    assert {browser.post(f"/s/candles/{path}", {"role": "owner"}).status_code for path in strangers} == {404}


def test_a_token_from_the_pages_only_reads_and_asks_unless_given_more_for_a_time(candles, clock):
    manager, sale = Visitor(candles.manager), candles.sale("400.00")
    first, second = candles.clerk.refund(sale, "110.00"), candles.clerk.refund(sale, "120.00")
    page = manager.submits(manager.opens("tokens").one(id="new-token"), label="Laptop", hours="0")
    candles.manager.token = page.one(id="secret").text
    revoke, powers = page.all("li", class_="held")[0].all("form")
    assert candles.manager.token not in manager.opens("tokens").text
    assert candles.manager.tries("approve", first).json()["error"]["code"] == "limited_token"

    assert Visitor(candles.owner).submits(powers, hours="1").status == 404
    assert Visitor(candles.clerk).submits(revoke).status == 404
    assert manager.submits(powers, hours="99999").status == 400
    manager.submits(powers, hours="1")
    candles.manager.does("approve", first)
    clock.jump(minutes=61)
    assert candles.manager.tries("reject", second).status_code == 403

    Visitor(candles.owner).submits(revoke)
    assert candles.manager.get("actions").status_code == 401
