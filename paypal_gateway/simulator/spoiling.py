"""The answer that an exchange fault gives in place of the true one."""

from dataclasses import replace
from http.client import responses

from .authentication import revoke
from .call import Call
from .errors import Refusal, forbidden, in_progress, payout_refusal, unprocessable
from .faults import Fault
from .messages import Response, json_response

# What gets damaged when the call never ran, or its answer has no body.
_HOLLOW_SUCCESS = json_response({"status": "COMPLETED"})


def spoil(call: Call, fault: Fault, true_answer: Response | None) -> Response | None:
    """None drops the connection."""
    answer = true_answer if true_answer and true_answer.body else _HOLLOW_SUCCESS
    match fault.kind:
        case "status":
            return _with_retry_after(_refusal(call, fault.status or 500).for_paypal(), fault)
        case "html":
            return _with_retry_after(_gateway_page(fault.status or 502), fault)
        case "issue":
            refuse = payout_refusal if call.request.path.startswith("/v1/payments/payouts") else unprocessable
            return refuse(fault.issue or "", "An armed fault refused this call.").for_paypal()
        case "cut":
            return replace(answer, cut=True)
        case "unreadable":
            return replace(answer, body=answer.body[: len(answer.body) // 2])
        case "drop" | "hang":
            return None
    raise ValueError(f"A {fault.kind} fault does not replace the answer.")


def _refusal(call: Call, status: int) -> Refusal:
    match status:
        case 401:
            return revoke(call)
        case 403:
            return forbidden()
        case 409:
            return in_progress()
    return Refusal(status, f"{responses.get(status, 'Error')}.")


def _gateway_page(status: int) -> Response:
    page = f"<!doctype html><html><title>{status}</title><body><h1>Please try again later</h1></body></html>"
    return Response(status, page.encode(), "text/html")


def _with_retry_after(response: Response, fault: Fault) -> Response:
    if fault.retry_after is None:
        return response
    return replace(response, headers={**response.headers, "Retry-After": str(fault.retry_after)})
