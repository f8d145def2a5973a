"""What the libraries under the API say in English, an Arabic reader gets in Arabic."""

from django.test import Client

from tests.finish.arabic import english_in


def test_the_apis_errors_are_in_arabic(candles):
    owner = candles.owner
    client = Client(headers={"Accept-Language": "ar", "Authorization": f"Bearer {owner.token}", "Idempotency-Key": "1"})
    wrong = {"capture_id": 1, "amount": [], "currency": "؟", "reason": "؟" * 9000, "غريب": None}
    policies = ("؟", "أ: [", "أ:\n\t- ب", "أ: '", "أ: *ب", "أ: ب: ج", "أ: @")

    def send(method, path, body):
        return getattr(client, method)(f"/api/v1/{path}", body, content_type="application/json")

    refused = [
        client.get("/api/v1/actions", headers={"Authorization": ""}),
        client.get("/api/v1/nowhere"),
        client.delete("/api/v1/actions"),
        send("post", "actions", "{"),
        send("post", "actions", [1]),
        send("post", "actions", {"tool": "create_refund", "arguments": wrong}),
        *(send("put", "policy", {"yaml": source}) for source in policies),
    ]

    assert [answer.status_code for answer in refused[:3]] == [401, 404, 405]
    assert {answer.status_code for answer in refused[3:]} <= {400, 422}
    messages = [answer.json()["error"]["message"] for answer in refused]
    # These are the API's own names.
    for name in ("Authorization: Bearer", "DELETE", "amount", "currency", "reason"):
        messages = [message.replace(name, "") for message in messages]
    assert english_in(*messages) == set()
