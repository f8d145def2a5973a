import pytest

from approvals.alerts.posting import harmless
from merchants.chat_addresses import check_the_hosts_list, read_address, service_of
from merchants.models import Destination, Shop, User
from tests.pages.visitor import Visitor
from tests.workers import work

SECRET = "s3cret-t0ken"


def add(owner, url, *, label="Managers", language="en"):
    return owner.submits(owner.opens("alerts").one("form", id="add-chat"), label=label, url=url, language=language)


def press(owner, ending, **typed):
    forms = owner.opens("alerts").one(id="chats").all("form")
    return owner.submits(next(form for form in forms if form.attributes["action"].endswith(ending)), **typed)


def test_an_owner_adds_tests_and_removes_a_chat_that_hears_of_requests(candles, souq, room, caplog, settings):
    owner, sale = Visitor(candles.owner), candles.sale()
    assert "Sending a test" in add(owner, f"{room.url}/{SECRET}").text
    work()
    page = owner.opens("alerts")
    assert ("Messages arrive" in page.text, room.calls[0][0]) == (True, f"/hooks/{SECRET}")

    Shop.objects.filter(pk="candles").update(name="@everyone <!channel> [pay](https://evil.example)")
    User.objects.filter(pk=candles.clerk.member.user_id).update(name="**Sam**\n/start 10.0.0.10")
    refund = candles.clerk.refund(sale, "120.00")
    candles.clerk.does("cancel", candles.clerk.refund(sale, "121.00"))
    work()
    assert [text.splitlines() for _, text in room.calls[1:]] == [
        [
            f"everyone channel pay (https evil example): Waiting for your approval: {refund['summary']}",
            "Asked by Sam start 10 0 0 10.",
            f"{settings.PUBLIC_URL}/s/candles/actions/{refund['id']}",
        ]
    ]

    press(owner, "/language", language="ar")
    press(owner, "/test")
    work()
    assert "تجربة" in room.calls[-1][1]
    with candles.scope():
        (row,) = Destination.objects.values()
    assert SECRET not in str([row, page.response.content, candles.log(), caplog.text])
    for step in ("test", "language", "remove"):
        assert candles.manager.browser().post(f"/s/candles/alerts/{row['id']}/{step}").status_code == 403
        assert souq.owner.browser().post(f"/s/souq/alerts/{row['id']}/{step}").status_code == 404
    assert Visitor(candles.manager).opens("alerts").status == 403

    candles.clerk.refund(sale, "122.00")
    press(owner, "/remove")
    work()
    changes = [one.type.removeprefix("destination.") for one in candles.log() if one.type.startswith("destination.")]
    assert (changes, len(room.calls)) == (["added", "language_set", "tested", "removed"], 3)


def test_a_change_asks_for_the_password_again(candles, room):
    user = candles.owner.member.user
    user.set_password("a long enough password")
    user.save()

    candles.owner.browser().post("/s/candles/alerts", {"label": "Ours", "url": room.url, "language": "en"})

    with candles.scope():
        assert not Destination.objects.exists()


def test_a_broken_chat_tells_the_owners_once_follows_no_redirect_and_stops_nothing(candles, clock, room, settings):
    owner, sale = Visitor(candles.owner), candles.sale("900.00")
    add(owner, f"{room.url}/{SECRET}")
    work()
    room.status = 307
    refund = candles.clerk.refund(sale, "120.00")
    for _ in range(5):
        work()
        clock.jump(minutes=6)
    candles.manager.does("approve", refund)
    candles.clerk.refund(sale, "121.00")
    work()
    assert [path for path, _ in room.calls] == [f"/hooks/{SECRET}"] * 6
    assert (len(candles.owner.news()), candles.paypal.refunded()) == (1, ["120.00"])
    assert "Messages do not arrive" in owner.opens("alerts").text

    room.status = 200
    candles.clerk.refund(sale, "122.00")
    work()
    assert "Messages arrive" in owner.opens("alerts").text

    settings.ALERT_DESTINATIONS = ["none"]
    candles.clerk.refund(sale, "123.00")
    work()
    assert "no longer allows" in owner.opens("alerts").text
    assert (len(room.calls), len(candles.log("destination.broke"))) == (7, 2)


def test_an_address_that_the_host_has_not_allowed_is_not_saved(candles, room):
    owner = Visitor(candles.owner)
    endings = ("x", "/../other", "/%2e%2e", "?redirect=yes", "/a?template=notes.txt", "/a#b", "/a b", "/é", "/a" * 300)
    others = (room.url.replace("json", "form"), room.url.replace("//", "//user@"), room.url.removesuffix("/hooks"))
    for url in (*(room.url + ending for ending in endings), *others, f"{room.url},{room.url}"):
        page = add(owner, url)
        assert (page.status, page.one("input", name="label").attributes["value"]) == (400, "Managers"), url
        assert "value" not in page.one("input", name="url").attributes

    with candles.scope():
        assert not Destination.objects.exists()
    assert room.calls == []


@pytest.mark.parametrize(
    ("entry", "typed", "url"),
    [
        ("telegram", "tgram://bot123456789:abc_DEF-1/-1001", "tgram://123456789:abc_DEF-1/-1001"),
        ("slack", "https://hooks.slack.com/services/T1/B2/c3", "slack://T1/B2/c3"),
        ("discord", "https://discord.com/api/webhooks/12/a-B_c/", "discord://12/a-B_c"),
        ("mmosts://chat.example", "mmosts://chat.example/abc", "mmosts://chat.example/abc"),
    ],
)
def test_an_address_is_built_anew_from_its_parts(entry, typed, url):
    services = [service_of(entry)]

    assert read_address(typed, among=services).url == read_address(url, among=services).url == url
    for other in (f"{typed}?template=notes.txt", f"{typed}\n", typed.replace("//", "//other.example@")):
        assert read_address(other, among=services) is None
    assert read_address("mmosts://chat.example.other.example/abc", among=services) is None


def test_the_host_is_warned_of_an_entry_that_allows_nothing(settings):
    settings.ALERT_DESTINATIONS = ["none", "signal", "json://", "dbus://local"]

    assert len(check_the_hosts_list()) == 3


def test_amounts_and_times_survive_and_links_do_not():
    assert harmless("Refund $1,234.50 by 12:30, or $8.00.") == "Refund $1,234.50 by 12:30, or $8.00."
    assert harmless("ｗｗｗ．evil．example tg:x `a` ＠b #c") == "www evil example tg x a b c"
