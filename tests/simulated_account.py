import httpx

NOT_WRITES = ("/v1/oauth2/", "/v1/notifications/", "/v2/invoicing/search-invoices")


class SimulatedAccount:
    """One account's side of the simulator's controls."""

    def __init__(self, url, account):
        self.account = account
        self.http = httpx.Client(base_url=f"{url}/_sim/", verify=False, trust_env=False, timeout=30)

    def post(self, path, **body):
        response = self.http.post(path, json=body)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def configure(self, **settings):
        return self.post("accounts", account=self.account, **settings)

    def sell(self, amount="250.00", currency="USD", **details):
        return self.post("sales", account=self.account, amount=amount, currency=currency, **details)["capture_id"]

    def refund_in_dashboard(self, capture_id, amount, **details):
        return self.post("refunds", capture_id=capture_id, amount=amount, **details)["refund_id"]

    def dispute(self, capture_id, **details):
        details = {"reason": "MERCHANDISE_OR_SERVICE_NOT_RECEIVED", "message": "Where is it?"} | details
        return self.post("disputes", capture_id=capture_id, **details)["dispute_id"]

    def reply_to_dispute(self, dispute_id, message="Still nothing.", **details):
        self.post(f"disputes/{dispute_id}/reply", message=message, **details)

    def answer_offer(self, dispute_id, answer, **details):
        """`answer` is accept or decline. Returns the id of the refund, if there is one."""
        return self.post(f"disputes/{dispute_id}/offer", answer=answer, **details)["refund_id"]

    def escalate_dispute(self, dispute_id, **details):
        self.post(f"disputes/{dispute_id}/escalate", **details)

    def approve(self, order_id):
        self.post(f"orders/{order_id}/approve")

    def set_receiver(self, receiver, standing):
        """`standing` is ordinary, unregistered, failing, on_hold or blocked."""
        self.post("receivers", account=self.account, receiver=receiver, standing=standing)

    def process_payout(self, payout_batch_id, **details):
        self.post(f"payouts/{payout_batch_id}/process", **details)

    def move_payout_item(self, payout_item_id, status, **details):
        self.post(f"payout-items/{payout_item_id}/move", status=status, **details)

    def deposit(self, amount, currency="USD"):
        self.post("deposits", account=self.account, amount=amount, currency=currency)

    def pay_invoice(self, invoice_id, **details):
        return self.post(f"invoices/{invoice_id}/pay", **details)["capture_id"]

    def approve_subscription(self, subscription_id, **details):
        return self.post(f"subscriptions/{subscription_id}/approve", **details)["sale_id"]

    def renew_subscription(self, subscription_id, **details):
        return self.post(f"subscriptions/{subscription_id}/renew", **details)["sale_id"]

    def as_another_caller(self, path, body=None):
        """Call PayPal's API with the account's credentials, as the shop's web store would. With no body, a GET."""
        credentials, root = self.configure(), self.http.base_url.join("/")
        signed_in = self.http.post(
            root.join("v1/oauth2/token"),
            auth=(credentials["client_id"], credentials["client_secret"]),
            data={"grant_type": "client_credentials"},
        )
        headers = {"Authorization": f"Bearer {signed_in.json()['access_token']}"}
        method = "GET" if body is None else "POST"
        return self.http.request(method, root.join(path), json=body, headers=headers).raise_for_status().json()

    def arm(self, operation, kind, **fault):
        self.post("faults", account=self.account, operation=operation, kind=kind, **fault)

    def recover(self):
        self.http.delete("faults", params={"account": self.account}).raise_for_status()

    def ledger(self, kind=None):
        rows = self.http.get("ledger", params={"account": self.account}).json()["results"]
        return [row for row in rows if kind in {None, row["kind"]}]

    def refunded(self):
        return [row["amount"] for row in self.ledger("refund")]

    def paid_out(self):
        return [(row["receiver"], row["amount"]) for row in self.ledger("payout")]

    def effects(self, operation=None):
        """The writes that did change something."""
        rows = self.http.get("effects", params={"account": self.account}).json()["results"]
        return [row for row in rows if operation in {None, row["operation"]}]

    def requests(self):
        return self.http.get("requests", params={"account": self.account}).json()["results"]

    def writes(self):
        """The API calls that could change something, whether or not they did."""
        return [call for call in self.requests() if call["method"] != "GET" and not call["path"].startswith(NOT_WRITES)]
