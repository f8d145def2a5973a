from allauth.mfa.models import Authenticator

from merchants.models import Shop
from merchants.money import EXPONENTS, Money
from merchants.proof import is_large, large_amount
from tests.pages.visitor import Visitor
from tests.people.browsing import NEW_PASSWORD, PASSWORD, Guest, code_of, signed_in, where

ARABIC_DIGITS = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")


def test_a_post_is_held_until_the_proof_and_then_done_once(candles, clock):
    owner = signed_in(candles.owner)
    clock.jump(minutes=11)
    made_before = len(candles.log("token.created"))

    asked = owner.fills("tokens", "new-token", label='Till "2" <b>', hours="0")
    assert owner.submits(asked.one(id="asking-again"), proof="wrong\0").status == 400
    wrong = owner.submits(asked.one(id="asking-again"), proof="wrong")
    assert (asked.status, wrong.status, len(candles.log("token.created"))) == (403, 403, made_before)

    done, again = (owner.submits(wrong.one(id="asking-again"), proof=PASSWORD) for _ in range(2))
    assert 'Till "2" <b>' in done.text
    assert (done.status, again.status, len(candles.log("token.created"))) == (200, 409, made_before + 1)


def test_what_is_sensitive_asks_and_guessing_is_cut_short(candles, clock):
    owner, clerk = signed_in(candles.owner), candles.clerk.member.pk
    review = owner.opens("policy/time-zone").one("form", class_="panel")
    clock.jump(minutes=11)
    size = len(candles.log())

    ours = ["people", "people/safeguards", f"people/{clerk}", f"people/{clerk}/remove", f"people/{clerk}/reset-link"]
    ours += ["leave", "tokens", "tokens/1/powers", "tokens/1/revoke", "people/invitations/1/revoke"]
    own = ["/security/password", "/security/second-factor", "/security/second-factor/off", "/security/recovery-codes"]
    for path in [*ours, *own, "policy/time-zone", "policy/version", "policy/draft/review"]:
        assert owner.submits(review, to=path).all(id="asking-again"), path
    assert owner.submits(review, htmx=True).one("dialog")
    assert len(candles.log()) == size

    form = owner.opens("/security/password").one(id="asking-again")
    assert [owner.submits(form, proof=guess).status for guess in [*"abcde", PASSWORD]] == [403] * 5 + [429]
    clock.jump(minutes=6)
    assert where(owner.submits(form, proof=PASSWORD)) == "/security/password"
    assert owner.client.get("/sign-in/again?next=//example.com").url == "/"

    with_no_password = Visitor(candles.manager)
    assert with_no_password.submits(review, to="tokens", label="Demo", hours="0").all(id="secret")


def test_a_second_factor_and_its_recovery_codes(candles, clock):
    email, first, stolen = candles.clerk.member.user.email, signed_in(candles.clerk), Guest()
    stolen.signs_in(email)
    for code in ("000000", "x", "\0"):
        assert first.fills("/security/second-factor", "second-factor", code=code).status == 400
    key, codes = first.sets_up_an_app()
    assert (first.is_signed_in, stolen.is_signed_in) == (True, False)
    assert key not in repr(list(Authenticator.objects.values()))

    def gets_in_with(code):
        guest = Guest()
        guest.submits(guest.signs_in(email).one(id="code-form"), code=code)
        return guest.is_signed_in

    clock.jump(minutes=11)
    code = code_of(key)
    tries = ["é", f"{code[:3]} {code[3:]}".translate(ARABIC_DIGITS), code, codes[0], codes[0]]
    assert [gets_in_with(one) for one in tries] == [False, True, False, True, False]

    clock.jump(minutes=1)
    asked = first.fills("/security", "renew")
    fresh = first.submits(asked.one(id="asking-again"), proof=code_of(key)).one(id="codes").text.split()
    assert [gets_in_with(one) for one in (codes[1], fresh[0])] == [False, True]

    first.fills("/security", "turn-off")
    first.fills("/security/password", "password", password=NEW_PASSWORD)
    first.fills("/security", "name", name="Renamed")
    stolen.signs_in(email, NEW_PASSWORD)
    assert "Test clerk changed their name to Renamed" in stolen.opens("audit").text
    first.fills("/security", "elsewhere")
    assert (first.is_signed_in, stolen.is_signed_in) == (True, False)


def test_an_owner_sets_what_approvers_must_show(candles, clock):
    owner, manager, sale = signed_in(candles.owner), signed_in(candles.manager), candles.sale("400.00")
    small, large = candles.clerk.refund(sale, "110.00"), candles.clerk.refund(sale, "120.00")

    def require(amount):
        return owner.fills("people/safeguards", "safeguards", requires_second_factor="on", large_USD=amount).status

    assert require("120") == 400
    owner.sets_up_an_app()
    assert [require(amount) for amount in ("1,200", "9" * 30, "١٢٠")] == [400, 400, 200]

    assert candles.manager.tries("approve", small).json()["error"]["code"] == "second_factor_required"
    assert manager.presses("approve", manager.card(small)).status == 403
    assert manager.opens("approvals").one(id="second-factor-needed").one("a", href="/security/second-factor")
    manager.sets_up_an_app()

    clock.jump(minutes=11)
    assert manager.presses("approve", manager.card(small)).status == 200
    asked = manager.presses("approve", manager.card(large), htmx=False)
    assert candles.clerk.sees(large)["state"] == "pending_approval"
    manager.submits(asked.one(id="asking-again"), proof=PASSWORD)
    assert candles.clerk.sees(large)["state"] != "pending_approval"


def test_large_has_a_default_in_every_currency_and_never_adds_two():
    shop = Shop()
    assert all(large_amount(shop, currency).decimal >= 500 for currency in EXPONENTS)
    assert is_large(shop, [Money(25_000, "USD")] * 2)
    assert not is_large(shop, [Money(49_999, "USD"), Money(49_999, "EUR"), Money(50_000, "JPY")])


def test_sign_ins_reach_each_shops_log_and_a_stranger_cannot_flood_it(candles, souq, clock):
    email, clerk = candles.clerk.member.user.email, signed_in(candles.clerk)
    clerk.fills(signed_in(souq.owner).invites(email), "join")
    robot = candles.enlist().member.user
    robot.set_password(PASSWORD)
    robot.save()
    guest = Guest()
    guest.signs_in(robot.email)
    assert not guest.is_signed_in

    for _ in range(3):
        guest.signs_in(email, "wrong")
        clock.jump(minutes=25)
    guest.signs_in(email)

    for shop in (candles, souq):
        assert len(shop.log("person.sign_in_failed")) == 1
        assert shop.log("person.signed_in")[-1].data["name"] == "Test clerk"
