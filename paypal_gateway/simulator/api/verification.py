"""The two ways to check a delivery: fetch the certificate, or ask."""

import json
import re
from typing import Any

from ..authentication import by_certificate_id
from ..call import Call
from ..inputs import Input, read_body
from ..messages import Response, json_response
from ..records import Webhook
from ..routing import Routes
from ..signing import ALGORITHM, CERTIFICATES_PATH, Transmission

routes = Routes()

_BETWEEN_VALUES = re.compile(r"[ \t\r\n,:]*")


class Verification(Input):
    auth_algo: str
    cert_url: str
    transmission_id: str
    transmission_sig: str
    transmission_time: str
    webhook_id: str
    webhook_event: dict[str, Any]


@routes.api(f"GET {CERTIFICATES_PATH}/{{certificate_id}}", "certificate", identify=by_certificate_id)
def get_certificate(call: Call, certificate_id: str) -> Response:
    return Response(200, call.world.signer.certificate(), "application/x-pem-file")


@routes.api("POST /v1/notifications/verify-webhook-signature", "verify_signature")
def verify_signature(call: Call) -> Response:
    asked = read_body(call.request, Verification)
    # The event is checked as it was written, so one that the client parsed and wrote again can fail.
    event = _raw_members(call.request.body.decode())["webhook_event"].encode()
    transmission = Transmission(asked.transmission_id, asked.transmission_time, asked.webhook_id, event)
    genuine = (
        asked.auth_algo == ALGORITHM
        and asked.cert_url.endswith(f"{CERTIFICATES_PATH}/{call.account.certificate_id}")
        and any(webhook.id == asked.webhook_id for webhook in call.store.find(Webhook, call.account.id))
        and call.world.signer.verifies(transmission, asked.transmission_sig)
    )
    return json_response({"verification_status": "SUCCESS" if genuine else "FAILURE"})


def _raw_members(document: str) -> dict[str, str]:
    """The source text of each member of a JSON object that is known to be valid."""

    def next_value(position: int) -> int:
        gap = _BETWEEN_VALUES.match(document, position)
        return gap.end() if gap else position

    decoder = json.JSONDecoder()
    members = {}
    position = next_value(document.index("{") + 1)
    while document[position] != "}":
        name, position = decoder.raw_decode(document, position)
        start = next_value(position)
        _, end = decoder.raw_decode(document, start)
        members[name] = document[start:end]
        position = next_value(end)
    return members
