"""Holds requests and answers against PayPal's published OpenAPI files.

Each check raises AssertionError on a mismatch, and skips the test when the files are absent. The files are lax
(a misspelt field passes), so a passing check does not replace a test of the values.
"""

import json
import re
from functools import cache
from urllib.parse import parse_qsl

from jsonschema import Draft4Validator
from jsonschema.exceptions import best_match

from tests.shared import shared_path

FILES = {
    "/v2/checkout/": "checkout_orders_v2",
    "/v2/payments/": "payments_payment_v2",
    "/v1/payments/": "payments_payouts_batch_v1",
    "/v1/customer/": "customer_disputes_v1",
    "/v1/reporting/": "reporting_transactions_v1",
    "/v1/notifications/": "notifications_webhooks_v1",
    "/v2/invoicing/": "invoicing_v2",
    "/v1/billing/": "billing_subscriptions_v1",
    "/v1/catalogs/": "catalogs_products_v1",
    "/v1/shipping/": "shipping_shipment_tracking_v1",
    "/v3/vault/": "vault_payment_tokens_v3",
}
TOKEN_PATH = "/v1/oauth2/token"
CERTIFICATES_PATH = "/v1/notifications/certs/"


def _having(**properties):
    return {"type": "object", "required": list(properties), "properties": properties}


# Answers that the files do not describe.
TEXT = {"type": "string", "minLength": 1}
TOKEN = _having(access_token=TEXT, token_type={"enum": ["Bearer"]}, expires_in={"type": "integer"}, scope=TEXT)
OAUTH_ERROR = _having(error=TEXT, error_description=TEXT)
NAMED_ERROR = _having(name=TEXT, message=TEXT, debug_id=TEXT)
UNDECLARED_ERRORS = {"RATE_LIMIT_REACHED": 429, "RESULTSET_TOO_LARGE": 400}


def check_request(method, path, query, headers, body):
    """`query` is a mapping or a query string. `body` is parsed JSON, its bytes or text, or None."""
    label = f"{method} {path}"
    headers = {name.lower(): value for name, value in (headers or {}).items()}
    query = dict(parse_qsl(_text(query), keep_blank_values=True) if isinstance(query, str | bytes) else query or {})
    if path.startswith(CERTIFICATES_PATH):
        assert method == "GET", f"{label}: a certificate is only read"
        return
    if path == TOKEN_PATH:
        form = dict(parse_qsl(_text(body))) if isinstance(body, str | bytes) else body
        assert method == "POST", f"{label}: a token is asked for with POST"
        assert headers.get("authorization", "").startswith("Basic "), f"{label}: needs Basic authorization"
        assert form == {"grant_type": "client_credentials"}, f"{label}: needs grant_type=client_credentials"
        return

    spec, operation, path_values = _find(method, path)
    _check_parameters(label, spec, operation, {"path": path_values, "query": query, "header": headers})
    declared = _resolve(spec, operation.get("requestBody", {}))
    if body in (None, b"", ""):
        assert not declared.get("required"), f"{label}: needs a body"
        return
    media_type = headers.get("content-type", "application/json").partition(";")[0]
    assert media_type in declared.get("content", {}), f"{label}: takes no {media_type} body"
    if media_type == "application/json":
        _validate(f"{label}: body", spec, declared["content"][media_type]["schema"], _json(label, body))


def check_response(method, path, status, body):
    """`body` is parsed JSON, its bytes or text, or None."""
    label = f"{method} {path} -> {status}"
    if path.startswith(CERTIFICATES_PATH) and status == 200:
        assert _text(body).startswith("-----BEGIN CERTIFICATE-----"), f"{label}: not a PEM certificate"
        return
    document = None if body in (None, b"", "") else _json(label, body)
    if schema := _own_schema(path, status, document):
        _validate(label, {}, schema, document)
        return

    spec, operation, _ = _find(method, path)
    responses = operation["responses"]
    declared = responses.get(str(status))
    if declared is None and status == 200 and path.endswith("/refund"):
        declared = responses["201"]  # A replay.
    assert declared or status >= 400, f"{label}: this status is not declared"
    schema = _json_schema(spec, declared or {})
    if status >= 400:
        _validate(label, {}, NAMED_ERROR, document)
        schema = schema or _json_schema(spec, responses.get("default", {}))
    if schema:
        _validate(label, spec, schema, document)
    else:
        assert status >= 400 or document is None, f"{label}: should have no body"


def _own_schema(path, status, document):
    fields = document if isinstance(document, dict) else {}
    if path == TOKEN_PATH and status == 200:
        return TOKEN
    if "error" in fields and (status == 401 or path == TOKEN_PATH):
        return OAUTH_ERROR
    if path.startswith((TOKEN_PATH, CERTIFICATES_PATH)) or UNDECLARED_ERRORS.get(fields.get("name")) == status:
        return NAMED_ERROR
    return None


def _check_parameters(label, spec, operation, given):
    parameters = [_resolve(spec, parameter) for parameter in operation.get("parameters", [])]
    known = {parameter["name"] for parameter in parameters if parameter["in"] == "query"}
    assert set(given["query"]) <= known, f"{label}: unknown query parameters {sorted(set(given['query']) - known)}"
    for parameter in parameters:
        place, schema = parameter["in"], parameter.get("schema", {})
        name = parameter["name"].lower() if place == "header" else parameter["name"]
        if name not in given[place]:
            assert not parameter.get("required"), f"{label}: needs the {place} parameter {name}"
            continue
        text = str(given[place][name])
        value = _json(f"{label}: {name}", text.lower()) if schema.get("type") in ("integer", "boolean") else text
        _validate(f"{label}: {name}", spec, schema, value)


def _find(method, path):
    name = next((name for prefix, name in FILES.items() if path.startswith(prefix)), None)
    assert name, f"{path} belongs to no PayPal API"
    spec = _load(shared_path(f"paypal/openapi/{name}.json"))
    # A fixed segment wins over a {parameter}.
    for template in sorted(spec["paths"], key=lambda template: template.count("{")):
        match = re.fullmatch(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", template), path)
        if match and method.lower() in spec["paths"][template]:
            return spec, spec["paths"][template][method.lower()], match.groupdict()
    raise AssertionError(f"{name} has no operation {method} {path}")


@cache
def _load(file):
    spec = json.loads(file.read_text(encoding="utf-8"), object_hook=_mend)
    schemas, parameters = spec["components"]["schemas"], spec["components"].get("parameters", {})
    match file.stem:
        case "reporting_transactions_v1":
            # Answers write +0000. Requests keep the stricter pattern, which their parameters repeat.
            schemas["date_time"]["pattern"] = schemas["date_time"]["pattern"].replace("[0-9]{2}:[", "[0-9]{2}:?[")
            del schemas["search_response"]["properties"]["transaction_details"]["minItems"]
        case "vault_payment_tokens_v3":
            # The file leaves out the one type that saves a PayPal wallet.
            schemas["token_id_request"]["properties"]["type"]["enum"].append("SETUP_TOKEN")
        case "customer_disputes_v1":
            del schemas["dispute_search"]["properties"]["items"]["minItems"]
        case "notifications_webhooks_v1":
            # The first rejects a leading + or /, and the second the hyphens in every event's id.
            del schemas["verify_webhook_signature"]["properties"]["transmission_sig"]["pattern"]
            del parameters["event_id"]["schema"]["pattern"]
    return spec


def _mend(node):
    """Drops what the files get wrong throughout. The `issue` enums stay, since they catch invented codes."""
    pattern = node.get("pattern")
    if isinstance(pattern, str):
        rejects_plain_text = pattern == "^.*$" or pattern.startswith("^[a-zA-Z0-9_'")
        if rejects_plain_text or "enum" in node:
            del node["pattern"]
    if "enum" in node:
        node.pop("maxLength", None)
    for sentence in ("message", "description"):
        if isinstance(node.get(sentence), dict):
            node[sentence].pop("enum", None)
    return node


def _resolve(spec, node):
    while "$ref" in node:
        _, _, section, name = node["$ref"].split("/")
        node = spec["components"][section][name]
    return node


def _json_schema(spec, response):
    return _resolve(spec, response).get("content", {}).get("application/json", {}).get("schema")


def _validate(label, spec, schema, value):
    validator = Draft4Validator({"allOf": [schema], "components": spec.get("components", {})})
    if error := best_match(validator.iter_errors(value)):
        raise AssertionError(f"{label}: {error.json_path}: {error.message}")


def _text(body):
    return body.decode() if isinstance(body, bytes) else body


def _json(label, body):
    try:
        return json.loads(body) if isinstance(body, str | bytes) else body
    except ValueError as error:
        raise AssertionError(f"{label}: not JSON: {error}") from None
