"""A shop in a dispute."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from paypal_gateway.models import Dispute
from paypal_gateway.reads import request_look_up
from tests.cast import codes
from tests.workers import work

PNG = b"\x89PNG\r\n\x1a\n a label"
PDF = b"%PDF-1.7 a receipt"
ASKING_FOR_APPROVAL = {"dispute_approval", "dispute-answer", "dispute-accept"}
BOWLS = [{"name": "Three-wick bowl", "unit_amount": "40.00", "quantity": 2}]


def hear_of(cast, paypal_id, model=Dispute):
    """What a webhook or a poll leads to."""
    with cast.scope():
        request_look_up(cast.connection, model, paypal_id)
    work()
    return paypal_id


def disputed(cast, amount="80.00", **details):
    return hear_of(cast, cast.paypal.dispute(cast.sale(amount), **details))


def read(person, tool, **arguments):
    response = person.post(f"tools/{tool}", arguments)
    assert response.status_code == 200, response.content
    return response.json()


def approved(cast, action):
    assert action["state"] == "pending_approval", action["reasons"]
    cast.manager.does("approve", action)
    work()
    return cast.clerk.sees(action)


def done(cast, tool, **arguments):
    return approved(cast, cast.clerk.propose(tool, **arguments))


def denied_for(cast, tool, **arguments):
    asked = cast.clerk.propose(tool, **arguments)
    work()
    seen = cast.clerk.sees(asked)
    assert seen["state"] == "denied"
    return [code for code in codes(seen) if code not in ASKING_FOR_APPROVAL]


def upload(person, name, content):
    body, headers = {"file": SimpleUploadedFile(name, content)}, {"Authorization": f"Bearer {person.token}"}
    return Client().post("/api/v1/files", body, headers=headers)
