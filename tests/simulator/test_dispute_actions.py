import pytest

from paypal_gateway.simulator.api import evidence
from tests.simulator.support import PDF, PROOF, issue, ok, usd

pytestmark = pytest.mark.usefixtures("statuses")

NOT_NOW = (422, "ACTION_NOT_ALLOWED_IN_CURRENT_DISPUTE_STATE")
OFFER = {"note": "نعرض جزءًا", "offer_type": "REFUND", "offer_amount": usd("40.00")}


def read(shop, dispute_id):
    return ok(shop.get(f"/v1/customer/disputes/{dispute_id}"))


def standing(shop, dispute_id):
    dispute = read(shop, dispute_id)
    return dispute["status"], {each["rel"] for each in dispute["links"]} - {"self"}


def test_accepting_a_claim_refunds_the_buyer_once(shop):
    dispute_id = shop.dispute(shop.sell())
    assert read(shop, dispute_id)["allowed_response_options"]["accept_claim"] == {"accept_claim_types": ["REFUND"]}
    in_part = {"note": "Sorry.", "refund_amount": usd("30.00")}
    assert issue(shop.answer(dispute_id, "accept-claim", **in_part)) == (400, "AMOUNT_SHOULD_NOT_BE_PASSED")
    assert set(ok(shop.answer(dispute_id, "accept-claim", note="Sorry."))) == {"links"}
    assert issue(shop.answer(dispute_id, "accept-claim", note="Sorry.")) == NOT_NOW
    assert standing(shop, dispute_id) == ("RESOLVED", set())
    assert shop.event_types()[2:] == ["PAYMENT.CAPTURE.REFUNDED", "CUSTOMER.DISPUTE.RESOLVED"]
    assert shop.inspect("effects") == [{"operation": "accept_claim", "id": dispute_id}]

    chipped = shop.dispute(shop.sell(), reason="MERCHANDISE_OR_SERVICE_NOT_AS_DESCRIBED")
    ok(shop.answer(chipped, "accept-claim", accept_claim_type="PARTIAL_REFUND", **in_part))
    assert read(shop, chipped)["dispute_outcome"]["amount_refunded"] == usd("30.00")
    assert shop.moved("refund") == ["100.00", "30.00"]


def test_a_repeated_message_posts_twice_and_blocks_evidence_until_the_buyer_replies(shop):
    dispute_id = shop.dispute(shop.sell())
    for _ in range(2):
        ok(shop.answer(dispute_id, "send-message", key="same", message="في الطريق"))
    assert standing(shop, dispute_id) == ("WAITING_FOR_BUYER_RESPONSE", {"accept_claim", "send_message", "make_offer"})
    assert "seller_response_due_date" not in read(shop, dispute_id)
    assert ok(shop.get("/v1/customer/disputes"))["items"][0]["dispute_state"] == "REQUIRED_OTHER_PARTY_ACTION"
    assert issue(shop.prove(dispute_id)) == NOT_NOW
    assert shop.answer(dispute_id, "send-message", message="x" * 2001).status_code == 400
    assert (len(shop.inspect("effects")), shop.event_types()[2:]) == (2, ["CUSTOMER.DISPUTE.UPDATED"] * 2)

    shop.control(f"disputes/{dispute_id}/reply", message="Still nothing.")
    assert [(each["posted_by"], each["content"]) for each in read(shop, dispute_id)["messages"]] == [
        ("BUYER", "Nothing came."),
        *[("SELLER", "في الطريق")] * 2,
        ("BUYER", "Still nothing."),
    ]
    ok(shop.prove(dispute_id))
    assert standing(shop, dispute_id)[0] == "WAITING_FOR_BUYER_RESPONSE"


def test_an_offer_moves_money_only_when_the_buyer_accepts(shop):
    dispute_id = shop.dispute(shop.sell())
    for wrong in ({"offer_amount": usd("100.01")}, {"offer_amount": None}, {"offer_type": "REFUND_WITH_RETURN"}):
        assert shop.answer(dispute_id, "make-offer", **OFFER | wrong).status_code == 400
    ok(shop.answer(dispute_id, "make-offer", **OFFER))
    assert issue(shop.answer(dispute_id, "make-offer", **OFFER)) == NOT_NOW
    assert "make_offer" not in read(shop, dispute_id)["allowed_response_options"]
    shop.control(f"disputes/{dispute_id}/offer", answer="decline")
    assert (standing(shop, dispute_id)[0], shop.moved("refund")) == ("WAITING_FOR_SELLER_RESPONSE", [])
    assert shop.http.post(f"/_sim/disputes/{dispute_id}/offer", json={"answer": "accept"}).status_code == 400

    ok(shop.answer(dispute_id, "make-offer", **OFFER | {"offer_amount": usd("60.00")}))
    shop.control(f"disputes/{dispute_id}/offer", answer="accept")
    dispute = read(shop, dispute_id)
    assert [step["event_type"] for step in dispute["offer"]["history"]] == [
        "PROPOSED",
        "DENIED",
        "PROPOSED",
        "ACCEPTED",
    ]
    assert dispute["offer"]["seller_offered_amount"] == dispute["dispute_outcome"]["amount_refunded"] == usd("60.00")
    assert (dispute["status"], shop.moved("refund")) == ("RESOLVED", ["60.00"])


def test_evidence_keeps_to_the_file_rules_and_sends_a_claim_to_review(shop, monkeypatch):
    monkeypatch.setattr(evidence, "MAX_FILE_BYTES", 100)
    monkeypatch.setattr(evidence, "MAX_TOTAL_BYTES", 150)
    dispute_id = shop.dispute(shop.sell())
    shop.control(f"disputes/{dispute_id}/escalate")
    assert standing(shop, dispute_id) == ("WAITING_FOR_SELLER_RESPONSE", {"accept_claim", "provide_evidence"})
    for files in (
        {"إيصال.pdf": PDF},
        {"a.b.pdf": PDF},
        {"a.txt": PDF},
        {"a.png": PDF},
        {"a.pdf": PDF.ljust(100)},
        {"a.pdf": PDF.ljust(99), "b.pdf": PDF.ljust(52)},
    ):
        assert issue(shop.prove(dispute_id, files=files)) == (400, "INVALID_EVIDENCE_FILE")
    for entries, code in (
        ([{"evidence_type": "POLICE_REPORT"}], "EVIDENCE_TYPE_IS_NOT_ALLOWED"),
        ([{"evidence_type": "PROOF_OF_FULFILLMENT"}], "MISSING_TRACKING_INFO"),
        ([{"evidence_type": "PROOF_OF_REFUND"}], "MISSING_REFUND_ID"),
        ([PROOF, PROOF], "ITEM_ID_IS_MANDATORY_FOR_MULTIPLE_EVIDENCES"),
    ):
        assert issue(shop.prove(dispute_id, entries)) == (400, code)
    path = f"/v1/customer/disputes/{dispute_id}/provide-evidence"
    assert issue(shop.call("POST", path, files={"input": (None, "{}")})) == (400, "MISSING_OR_INVALID_REQUEST_BODY")
    assert shop.call("POST", path, json={"evidences": [PROOF]}).status_code == 415

    ok(shop.prove(dispute_id, files={"Label 1.PDF": PDF.ljust(99), "b.pdf": PDF.ljust(51)}))
    requested, *_, submitted = read(shop, dispute_id)["evidences"]
    assert (requested["source"], requested["evidence_type"]) == ("REQUESTED_FROM_SELLER", "PROOF_OF_FULFILLMENT")
    assert submitted.items() >= (PROOF | {"documents": [{"name": "Label 1.PDF"}, {"name": "b.pdf"}]}).items()
    assert standing(shop, dispute_id) == ("UNDER_REVIEW", {"accept_claim"})
    assert issue(shop.prove(dispute_id)) == NOT_NOW
    assert len(shop.inspect("effects")) == 1
