"""One shop with something on every page, and a way to each page."""

import re
from collections.abc import Callable
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from urllib.parse import urlsplit

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import override_settings
from django.utils import timezone

from approvals.areas import AREAS
from approvals.catalogue import VOCABULARY
from approvals.recovery.beginning import begin_recovery
from config.models import Heartbeat
from config.starting import first_link
from merchants.agents import save_team
from merchants.invitations import invite
from merchants.jobs.scheduling import Queue
from merchants.models import Member, Shop, Token, User
from merchants.models.agents import Team
from merchants.money import Money
from merchants.resets import link_from_host
from merchants.roles import Role
from merchants.tokens import create_token
from paypal_gateway.models import Connection, Environment
from policy.services import set_mandate
from tests.back_office.furnishing import furnish
from tests.back_office.payouts import COURIER, DESIGNER, with_payees
from tests.cast import Cast
from tests.factories import SETUP
from tests.pages.visitor import Visitor
from tests.people.browsing import Guest, signed_in
from tests.purchases import buying
from tests.reports.books import synced
from tests.workers import work

SHOPS_NAME = "متجر الشموع"
TEXT = "شمعة معطرة"
_LIMIT = "- {id: weekly-refunds, when: {tool: create_refund}, window: 7d, max: 900 USD, then: deny}"


@dataclass(frozen=True)
class Stop:
    who: str
    path: str
    presses: str = ""  # A selector, for a state that only a click reaches.
    sends: str = ""  # A form's id, for a page that only answers a form.
    typing: Callable[[], dict] = dict
    within: Callable = nullcontext


def wages():
    rows = f"Payee,Amount\n{COURIER},18\n{DESIGNER},240\n{COURIER},كثير\n"
    return {"file": SimpleUploadedFile("wages.csv", rows.encode()), "currency": "USD"}


def workers_beat_until(moment):
    for queue in Queue:
        Heartbeat.objects.update_or_create(queue=queue, defaults={"good_until": moment})


@contextmanager
def workers_stopped():
    workers_beat_until(timezone.now())
    yield
    workers_beat_until(timezone.now() + timedelta(days=1))


class Tour:
    def __init__(self, cast, clock, empty):
        self.cast, self.clock, self.owner = cast, clock, Visitor(cast.owner)
        self.stops, self.values = [], {"shop": cast.shop.pk, "area": "payouts", "tool": "create_invoice"}
        self.visitors = {"owner": self.owner, "stranger": Guest()}
        # So that the mails on the way are in Arabic.
        User.objects.update(language="ar")
        Shop.objects.update(language="ar", name=SHOPS_NAME)
        self._sales()
        self._drafts_gone_wrong()
        self._cards()
        self._agents()
        self._policy()
        self._people()
        self._restored(Cast(settings.SIMULATOR_URL, "restored"))
        self._empty(empty)
        workers_beat_until(timezone.now() + timedelta(days=1))
        self._stop("accountant", "requests", within=workers_stopped)

    def path_of(self, route):
        """A parameter that the tour has no value for gets one that finds nothing."""
        nothing = {"int": 0, "uuid": "00000000-0000-0000-0000-000000000000"}
        return "/" + re.sub(r"<(\w+):(\w+)>", lambda at: str(self.values.get(at[2], nothing.get(at[1], "x"))), route)

    def _stop(self, who, *paths, **more):
        self.stops += [Stop(who, path if path.startswith("/") else f"/s/candles/{path}", **more) for path in paths]

    def _sales(self):
        ids = furnish(with_payees(self.cast), self.clock, TEXT)
        self.cast.paypal.refund_in_dashboard(ids["capture_id"], "5.00")
        synced(self.cast, self.clock)
        self.values |= {"capture_id": ids["capture_id"], "record_id": ids["payout_batch_id"]}
        for area in AREAS:
            first = self.owner.opens(f"records/{area}").one("main").all("a", class_="sale")[0]
            self._stop("owner", f"records/{area}", first.attributes["href"])

    def _cards(self):
        cast, clerk = self.cast, Visitor(self.cast.clerk)
        sale = cast.sale("900.00", payer_name="سلمى حداد")
        waiting = cast.clerk.refund(sale, "120.00", reason=TEXT)
        second = cast.clerk.refund(cast.sale(payer_name="عمر ناصر"), "60.00")
        cast.manager.does("reject", cast.clerk.refund(sale, "61.00"), reason=TEXT)
        cast.clerk.refund(sale, "5000.00")
        items = [{"recipient": address, "amount": "40"} for address in (COURIER, DESIGNER)]
        self.values["action_id"] = cast.clerk.propose("create_payout", currency="USD", items=items)["id"]
        cast.owner.extend_policy("execution: {on_uncertain: hold}")
        cast.paypal.arm("refund", "drop")
        cast.clerk.refund(cast.sale(payer_name="هدى سالم"), "2.00")
        self.clock.run(2)
        for visitor in (clerk, self.owner):
            for message in (f"استرد 3 دولار من {sale}", "ابحث عن سلمى"):
                visitor.submits(visitor.opens("chat").one(id="composer"), message=message)
                work()
        self.values["conversation_id"] = cast.owner.post("chat", {"message": "مرحبا"}).json()["conversation"]
        work()
        self._stop("manager", f"actions/{waiting['id']}", presses="summary[id$=-reject]")
        several = f"approvals/several?id={waiting['id']}&id={second['id']}"
        self._stop("manager", several)
        stale = {"shown": f"{waiting['id']}.{'0' * 64}.{'0' * 16}"}
        self._stop("manager", several, sends="several", typing=stale.copy)
        self._stop("owner", "pay-run", sends="upload", typing=wages)
        self._stop("owner", "erasure?q=سلمى", "erasure?q=nobody@example.com", f"erasure?record={sale}")
        self._stop("manager", "more", presses=".menu summary")
        self._stop("clerk", "chat", "requests", "manage", "people", "payments?q=لاشيء")

    def _agents(self):
        cast = self.cast
        buying.link_wallet(cast, self.clock)
        agent = cast.enlist("وكيل المشتريات", "version: 1\ncurrencies: [USD]\nrules: []\n")
        with cast.scope():
            set_mandate(agent=agent.agent, source=buying.MANDATE, vocabulary=VOCABULARY, actor=SETUP)
            budget, period = Money.parse("500", "USD"), next(iter(Team.Period))
            team = save_team(shop=cast.shop, team=None, name="المكتب", budget=budget, period=period, actor=SETUP)
        agent.configure(team=team)
        purchase = buying.buy(agent, buying.item("حبر طابعة", "64.00"), instruction="اشتر حبر طابعة")
        paid = buying.buy(agent, buying.item("ورق تغليف", "12.00"), instruction="اشتر ورق تغليف")
        work()
        self.values |= {"agent_id": agent.agent.pk, "team_id": team.pk}
        self._stop("owner", f"actions/{purchase['id']}", f"actions/{paid['id']}")
        self._stop("owner", f"agents/{agent.agent.pk}/settings", sends="rotate")

    def _drafts_gone_wrong(self):
        """One does not compile, and the policy is about to change under the other."""
        edits = {"careless": ("limits:", "limits: ["), "overtaken": ("\nlimits:\n", f"\nlimits:\n  {_LIMIT}\n")}
        for who, edit in edits.items():
            self.visitors[who] = visitor = Visitor(self.cast.hire(Role.OWNER)).speaks("ar")
            form = visitor.opens("policy/edit").one("main").all("form", method="post")[-1]
            visitor.submits(form, source=form.values["source"].replace(*edit))
        self._stop("careless", "policy/edit", "policy/draft")
        self._stop("overtaken", "policy/draft/merge")

    def _policy(self):
        for base in ("policy", f"agents/{self.values['agent_id']}/mandate"):
            form = self.owner.opens(f"{base}/edit").one("main").all("form", method="post")[-1]
            source = form.values["source"].replace("\nlimits:\n", f"\nlimits:\n  {_LIMIT}\n")
            self.owner.submits(form, source=source)
        self.owner.submits(
            self.owner.opens("policy/draft").one("main").all("form")[0],
            text="الاسترداد فوق 30 دولار يحتاج موافقة المدير",
        )
        self._stop("owner", *(f"{base}{page}" for page in ("", "/draft/form", "/draft/presets")))
        self._stop("owner", "policy/version?number=1", "policy/draft/presets?preset=standard&currency=USD")

    def _restored(self, cast):
        User.objects.update(language="ar")
        Shop.objects.update(language="ar", name=SHOPS_NAME)
        sale = cast.sale(payer_name="سلمى حداد")
        cast.clerk.refund(sale, "120.00")
        cast.paypal.refund_in_dashboard(sale, "15.00")
        cast.mirror(sale)
        with cast.scope():
            begin_recovery(shop=cast.shop, backup_at=timezone.now() - timedelta(hours=2), actor=SETUP)
        self.visitors["restorer"] = Visitor(cast.owner)
        self._stop("restorer", "/s/restored/freeze/restore", "/s/restored/freeze")

    def _empty(self, cast):
        """A shop with nothing in it yet. No worker runs from here on, so nothing calls the sandbox."""
        with cast.scope():
            Connection.objects.update(environment=Environment.SANDBOX)
        self.visitors["newcomer"] = Visitor(cast.owner)
        paths = ("chat", "payments", "approvals", "records/invoices", "agents", "overview", "connection/secret")
        self._stop("newcomer", *(f"/s/{cast.shop.pk}/{path}" for path in paths))

    def _people(self):
        cast = self.cast
        careful = cast.hire(Role.MANAGER)
        with_a_code, half_way = signed_in(careful), Guest()
        with_a_code.sets_up_an_app()
        half_way.signs_in(careful.member.user.email)
        accountant, starting = cast.hire(Role.ACCOUNTANT), Guest()
        starting.opens(urlsplit(first_link.renew()).path)
        with cast.scope():
            for number, member in enumerate(Member.objects.exclude(role=Role.AGENT)):
                member.user.name = ("ليلى منصور", "سامي عادل", "نور خالد", "رنا يوسف")[number % 4]
                member.user.save()
            until = timezone.now() + timedelta(days=1)
            create_token(member=cast.owner.member, actor=SETUP, label="الحاسوب", is_limited=True, full_until=until)
            token = Token.objects.filter(member=cast.owner.member).latest("pk")
            joining = invite(owner=cast.owner.member, email="new@example.com", role=Role.CLERK, is_by_mail=False)
        self.values |= {"member_id": cast.clerk.member.pk, "token_id": token.pk}
        people = {"manager": cast.manager, "clerk": cast.clerk, "accountant": accountant}
        careful.member.user.refresh_from_db()
        people["unproven"] = careful
        self.visitors |= {who: Visitor(person) for who, person in people.items()}
        self.visitors |= {"careful": with_a_code, "half way": half_way, "starting": starting, "shopless": Guest()}
        self.visitors["shopless"].client.force_login(User.objects.create(email="nobody@example.com"))
        resetting = link_from_host(user=accountant.member.user)
        self._stop("stranger", "/sign-in", "/sign-in/forgot", urlsplit(joining).path, urlsplit(resetting).path)
        self._stop("stranger", "/sign-up", "/join/x", "/start/x", "/nowhere", "/?q=%00")
        self._stop("stranger", "/", within=partial(override_settings, DEMO=True, DEMO_PASSCODE="open"))
        no_tries = partial(override_settings, ACCOUNT_RATE_LIMITS={"login": "0/m/ip"})
        guess = {"login": "a@example.com", "password": "x"}
        self._stop("stranger", "/sign-in", sends="sign-in", typing=guess.copy, within=no_tries)
        self._stop("shopless", "/")
        self._stop("careful", "/security", sends="renew")
        self._stop("owner", "tokens", sends="new-token", typing={"label": "الهاتف", "hours": "0"}.copy)
        self._stop("half way", "/sign-in/code")
        self._stop("starting", "/start")
        self._stop("careful", "/security", "/security/password", "leave")
        self._stop("unproven", "/sign-in/again")
        self._stop("accountant", "more", "manage")
