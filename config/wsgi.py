import io
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from config.processes.loading import loading
from config.startup import prepare_environment

prepare_environment()
with loading():
    _django = get_wsgi_application()
    reverse("home")  # Loads every view now, and not in the first request.

from config.hardening.screening import largest_body, without_a_codec  # noqa: E402


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    environ["CONTENT_TYPE"] = without_a_codec(environ.get("CONTENT_TYPE", ""))
    # Django takes a chunked body for an empty one, which would drop the `terms_hash` of an approval unseen.
    if not environ.get("CONTENT_LENGTH") and environ["REQUEST_METHOD"] not in {"GET", "HEAD"}:
        body = environ["wsgi.input"].read(largest_body(environ["CONTENT_TYPE"]) + 1)
        environ |= {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}
    return _django(environ, start_response)
