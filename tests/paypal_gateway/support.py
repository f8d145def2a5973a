import json
import time
import uuid
from dataclasses import asdict
from datetime import timedelta

import httpx
from django.utils import timezone

from merchants.jobs.scheduling import scheduled_subjects
from merchants.money import Money
from paypal_gateway import sync
from paypal_gateway.client import PayPal, Request
from paypal_gateway.connections import connect
from paypal_gateway.mirror import MIRROR_CHANGED
from paypal_gateway.models import Environment
from paypal_gateway.reads import request_look_up
from paypal_gateway.selectors import mirrored
from paypal_gateway.simulator.records import Account
from paypal_gateway.simulator.signing import Signer, Transmission
from paypal_gateway.simulator.store import Store
from paypal_gateway.sync.freshness import progress
from paypal_gateway.webhooks.registration import webhook_url
from tests.factories import SETUP
from tests.openapi import check_request
from tests.shared import shared_path
from tests.workers import as_role, work

SEARCH = "/v1/reporting/transactions"
# The OpenAPI file gives these only a file part. PayPal's guide has them take JSON, with this text.
UNDESCRIBED = {"accept-claim": "note", "send-message": "message"}


class Network:
    """Sees every httpx request. A test may answer in a server's place, and nothing may leave this machine."""

    def __init__(self, send):
        self._send = send
        self._answers = {}
        self.requests = []
        self.escapes = []

    def answer(self, path, respond):
        """`respond` takes the request, and a function that fetches the true answer."""
        self._answers[path] = respond

    def edit(self, path, change):
        def respond(request, fetch):
            response = fetch()
            document = json.loads(response.read())
            if response.is_success:
                change(document)
            return httpx.Response(response.status_code, json=document)

        self.answer(path, respond)

    def restore(self):
        self._answers.clear()

    def to(self, prefix):
        return [request for request in self.requests if request.url.path.startswith(prefix)]

    def carry(self, transport, request):
        def fetch():
            if request.url.host not in {"127.0.0.1", "localhost"}:
                self.escapes.append(request.url)
                raise httpx.ConnectError("Tests stay on loopback.")
            return self._send(transport, request)

        self.requests.append(request)
        respond = self._answers.get(request.url.path)
        return respond(request, fetch) if respond else fetch()


class Postman:
    """Posts bodies of a test's choosing, signed with the simulator's key."""

    def __init__(self, cast, simulator_url, store_path):
        self._store = Store(store_path)
        self._signer = Signer(self._store)
        self._http = httpx.Client(trust_env=False, verify=False)
        self.url = webhook_url(cast.connection)
        self.webhook_id = cast.connection.webhook_id
        self.cert_path = f"/v1/notifications/certs/{self._store.get(Account, cast.shop.pk).certificate_id}"
        self.cert_url = simulator_url + self.cert_path

    def sign(self, body, *, webhook_id=None, cert_url=None, transmission_id=None):
        webhook_id = webhook_id or self.webhook_id
        sent = Transmission(transmission_id or str(uuid.uuid4()), "2027-01-12T17:00:00Z", webhook_id, body)
        return {
            "Content-Type": "application/json",
            "PayPal-Transmission-Id": sent.id,
            "PayPal-Transmission-Time": sent.time,
            "PayPal-Transmission-Sig": self._signer.sign(sent),
            "PayPal-Cert-Url": cert_url or self.cert_url,
            "PayPal-Auth-Algo": "SHA256withRSA",
        }

    def post(self, body, headers):
        return self._http.post(self.url, content=body, headers=headers)

    def deliver(self, body, **signing):
        return self.post(body, self.sign(body, **signing)).status_code

    def close(self):
        self._http.close()
        self._store.close()


def event(event_type="PAYMENT.CAPTURE.COMPLETED", resource=None, **envelope):
    return json.dumps({"id": f"WH-{uuid.uuid4()}", "event_type": event_type, "resource": resource} | envelope).encode()


def start_sync(cast):
    with cast.scope():
        sync.start(cast.connection)
        work()
        cast.connection.refresh_from_db()
    return cast


def reconnect(cast, environment=Environment.SIMULATOR, **options):
    credentials = cast.paypal.configure()
    options = {"client_id": credentials["client_id"], "secret": credentials["client_secret"]} | options
    with cast.scope(), as_role("web"):
        cast.connection = connect(shop=cast.shop, environment=environment, actor=SETUP, **options)
    return cast.connection


def poll(clock, times=1, **jump):
    for _ in range(times):
        clock.jump(**jump or {"seconds": 11})
        work()


def eventually(condition):
    """Work until it holds. The clock is not moved, so nothing here comes from polling."""
    deadline = time.monotonic() + 8
    while work() or not condition():
        assert time.monotonic() < deadline, "It never came about."
        time.sleep(0.02)


def ago(**length):
    return (timezone.now() - timedelta(**length)).isoformat(timespec="seconds")


def rows(cast, model, *fields):
    with cast.scope():
        return list(model.objects.order_by("pk").values(*fields))


def statuses(cast, model):
    return {row["paypal_id"]: row["status"] for row in rows(cast, model, "paypal_id", "status")}


def progress_of(cast):
    with cast.scope():
        return progress(cast.connection)


def capture(cast, capture_id):
    return cast.clerk.post("tools/get_capture", {"capture_id": capture_id}).json()


def calls(cast, operation):
    return [call for call in cast.paypal.requests() if call["operation"] == operation]


def received(cast):
    return [entry.data for entry in cast.log("webhook.received")]


def order(cast):
    action = cast.clerk.propose("create_order", amount="30.00", currency="USD", description="Two candles")
    work()
    return cast.clerk.sees(action)["paypal_id"]


class Gateway:
    """Calls the gateway as a tool does, and holds each request against PayPal's OpenAPI files."""

    def __init__(self, cast, network):
        self.cast, self.network = cast, network
        self.connection = cast.connection
        self.paypal = PayPal(cast.connection)

    def send(self, request, **options):
        frozen = json.loads(json.dumps(asdict(request)))
        return self.paypal.send(Request(**frozen), **options)

    def store(self, store, shape, request, **options):
        sent_at = timezone.now()
        return store(self.connection, shape.read(self.send(request, **options)), read_at=sent_at)

    def row(self, model, paypal_id):
        return mirrored(model, self.connection, paypal_id)

    def look_up(self, model, paypal_id):
        request_look_up(self.connection, model, paypal_id)
        work()
        return self.row(model, paypal_id)

    def followed(self):
        """The rows that the decider has yet to hear of."""
        return scheduled_subjects(MIRROR_CHANGED)

    def check_requests(self):
        for sent in self.network.to("/v1/") + self.network.to("/v2/"):
            body = sent.read()
            if text := UNDESCRIBED.get(sent.url.path.rpartition("/")[2]):
                assert 1 <= len(json.loads(body)[text]) <= 2000
                body = None
            check_request(sent.method, sent.url.path, sent.url.query, sent.headers, body)


def new_reference():
    return str(uuid.uuid4())


def usd(amount):
    return Money.parse(amount, "USD")


def published(name):
    """One of PayPal's sample events."""
    return json.loads(shared_path(f"paypal/{name}.json").read_bytes())
