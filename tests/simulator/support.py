"""A merchant and a webhook receiver, as the simulator's tests drive them."""

import json
import queue
import threading
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

import httpx

PATIENCE = 10
HOUR = 3600
DAY = 24 * HOUR
INVOICES = "/v2/invoicing/invoices"
PRODUCTS = "/v1/catalogs/products"
PLANS = "/v1/billing/plans"
TRACKERS = "/v1/shipping/trackers"
MONTHLY = {
    "tenure_type": "REGULAR",
    "sequence": 1,
    "total_cycles": 0,
    "frequency": {"interval_unit": "MONTH"},
    "pricing_scheme": {"fixed_price": {"currency_code": "USD", "value": "12.00"}},
}
PDF = b"%PDF-1.4\r\n\r\n--\xff\r\n"
PROOF = {
    "evidence_type": "PROOF_OF_FULFILLMENT",
    "evidence_info": {"tracking_info": [{"carrier_name": "UPS", "tracking_number": "1Z999"}]},
    "notes": "سُلّم الطلب",
}


def usd(value):
    return {"currency_code": "USD", "value": value}


def ago(**duration):
    return f"{datetime.now(UTC) - timedelta(**duration):%Y-%m-%dT%H:%M:%S}Z"


def ok(response):
    assert response.is_success, response.text
    return response.json()


def issue(response):
    return response.status_code, response.json()["details"][0]["issue"]


def link(resource, rel):
    return next((each["href"] for each in resource["links"] if each["rel"] == rel), None)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.005)


def connect(url):
    # Plain HTTP only, and loading the trusted certificates would take longer than most tests.
    return httpx.Client(base_url=url, trust_env=False, verify=False, timeout=PATIENCE)


class Shop:
    def __init__(self, http, account):
        self.http = http
        self.account = account
        self.credentials = self.control("accounts", account=account)
        self.sign_in()

    def ask_for_token(self):
        auth = (self.credentials["client_id"], self.credentials["client_secret"])
        return self.http.post("/v1/oauth2/token", auth=auth, data={"grant_type": "client_credentials"})

    def sign_in(self):
        self.token = ok(self.ask_for_token())["access_token"]

    def call(self, method, path, *, key=None, headers=None, **options):
        sent = {"Authorization": f"Bearer {self.token}", "Prefer": "return=representation"}
        if key:
            sent["PayPal-Request-Id"] = key
        return self.http.request(method, path, headers=sent | (headers or {}), **options)

    def get(self, path, **query):
        return self.call("GET", path, params=query or None)

    def control(self, route, **body):
        return ok(self.http.post(f"/_sim/{route}", json=body))

    def inspect(self, route, **query):
        return ok(self.http.get(f"/_sim/{route}", params={"account": self.account, **query}))["results"]

    def arm(self, kind, operation="*", **settings):
        self.control("faults", account=self.account, kind=kind, operation=operation, **settings)

    def let_pass(self, seconds):
        self.control("clock", seconds=seconds)
        self.sign_in()

    def sale(self, amount="100.00", currency="USD", **details):
        return self.control("sales", account=self.account, amount=amount, currency=currency, **details)

    def sell(self, *terms, **details):
        return self.sale(*terms, **details)["capture_id"]

    def dispute(self, capture_id, **details):
        details = {"reason": "MERCHANDISE_OR_SERVICE_NOT_RECEIVED", "message": "Nothing came."} | details
        return self.control("disputes", capture_id=capture_id, **details)["dispute_id"]

    def answer(self, dispute_id, action, *, key=None, **body):
        return self.call("POST", f"/v1/customer/disputes/{dispute_id}/{action}", key=key, json=body)

    def prove(self, dispute_id, entries=(PROOF,), *, files=None):
        parts = {"input": (None, json.dumps({"evidences": entries}), "application/json")}
        parts |= {f"file{number}": file for number, file in enumerate((files or {}).items(), 1)}
        return self.call("POST", f"/v1/customer/disputes/{dispute_id}/provide-evidence", files=parts)

    def refund(self, capture_id, value="10.00", *, key=None, **fields):
        body = {"amount": usd(value)} if value else {}
        return self.call("POST", f"/v2/payments/captures/{capture_id}/refund", key=key, json=body | fields)

    def create_order(self, value="36.00", *, key=None, unit=None, **fields):
        body = {"intent": "CAPTURE", "purchase_units": [{"amount": usd(value)} | (unit or {})]}
        return self.call("POST", "/v2/checkout/orders", key=key, json=body | fields)

    def approved_order(self, **options):
        order_id = ok(self.create_order(**options))["id"]
        self.control(f"orders/{order_id}/approve")
        return order_id

    def capture_order(self, order_id, *, key=None):
        return self.call("POST", f"/v2/checkout/orders/{order_id}/capture", key=key, json={})

    def capture(self, capture_id):
        return ok(self.get(f"/v2/payments/captures/{capture_id}"))

    def pay_out(self, amounts=None, *, batch="batch", key=None):
        amounts = {"courier@example.com": "18.00"} if amounts is None else amounts
        items = [
            {"receiver": receiver, "amount": {"currency": "USD", "value": value}, "note": "أجرة", "sender_item_id": "1"}
            for receiver, value in amounts.items()
        ]
        body = {"sender_batch_header": {"sender_batch_id": batch, "recipient_type": "EMAIL"}, "items": items}
        return self.call("POST", "/v1/payments/payouts", key=key, json=body)

    def draft_invoice(self, *, key=None, headers=None, **detail):
        body = {
            "detail": {"currency_code": "USD"} | detail,
            "primary_recipients": [{"billing_info": {"email_address": "client@example.com"}}],
            "items": [{"name": "<b>شموع", "quantity": "1.5", "unit_amount": usd("30.00")}],
        }
        return self.call("POST", INVOICES, key=key, headers=headers, json=body)

    def create_product(self, *, key=None, **fields):
        return self.call("POST", PRODUCTS, key=key, json={"name": "شموع", "type": "PHYSICAL"} | fields)

    def create_plan(self, product_id, cycles=(MONTHLY,), *, key=None):
        terms = {"billing_cycles": cycles, "payment_preferences": {"payment_failure_threshold": 2}}
        return self.call("POST", PLANS, key=key, json={"product_id": product_id, "name": "<b>شهري"} | terms)

    def subscribe(self, cycles=(MONTHLY,)):
        plan = ok(self.create_plan(ok(self.create_product())["id"], cycles))
        body = {"plan_id": plan["id"], "subscriber": {"email_address": "member@example.com"}}
        return self.call("POST", "/v1/billing/subscriptions", json=body)

    def track(self, *capture_ids):
        shipment = {"tracking_number": "1Z999", "carrier": "UPS", "status": "SHIPPED"}
        trackers = [shipment | {"transaction_id": capture_id} for capture_id in capture_ids]
        return self.call("POST", f"{TRACKERS}-batch", json={"trackers": trackers})

    def search(self, **query):
        return self.get("/v1/reporting/transactions", **{"start_date": ago(days=1), "end_date": ago(days=-1)} | query)

    def register(self, url, *event_types):
        names = [{"name": name} for name in event_types or ["*"]]
        return self.call("POST", "/v1/notifications/webhooks", json={"url": url, "event_types": names})

    def event_types(self):
        """Oldest first."""
        events = ok(self.get("/v1/notifications/webhooks-events", page_size=100))["events"]
        return [event["event_type"] for event in reversed(events)]

    def effects(self):
        return [effect["operation"] for effect in self.inspect("effects")]

    def moved(self, kind):
        return [row["amount"] for row in self.inspect("ledger") if row["kind"] == kind]


@dataclass
class Received:
    path: str
    headers: dict
    body: bytes

    @property
    def event(self):
        return json.loads(self.body)

    @property
    def resource_id(self):
        return self.event["resource"]["id"]

    def verification(self, webhook_id, *, event=None, **changes):
        """The verify API's request, with the event's bytes as they came."""
        names = ("auth_algo", "cert_url", "transmission_id", "transmission_sig", "transmission_time")
        fields = {name: self.headers[f"paypal-{name.replace('_', '-')}"] for name in names}
        rest = json.dumps(fields | {"webhook_id": webhook_id} | changes).encode()
        content = b'{ "webhook_event" : ' + (event or self.body) + b" ,\n" + rest[1:]
        return {"content": content, "headers": {"Content-Type": "application/json"}}


class Receiver(ThreadingTCPServer):
    """Answers with `statuses` in turn, then 200. Holds its answers while `answering` is clear."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _ReceiverHandler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}/hook"
        self.received = queue.Queue()
        self.statuses = []
        self.answering = threading.Event()
        self.answering.set()
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()

    def next(self):
        return self.received.get(timeout=PATIENCE)

    def close(self):
        self.answering.set()
        self.shutdown()
        self.server_close()


class _ReceiverHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status = self.server.statuses.pop(0) if self.server.statuses else 200
        self.server.received.put(Received(self.path, {k.lower(): v for k, v in self.headers.items()}, body))
        self.server.answering.wait()
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass
