"""The frame of the pages on which a buyer approves or pays."""

from html import escape
from urllib.parse import urlencode

from ..messages import Response

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>PayPal simulator</title>
<style>
body {{ font: 1rem/1.5 system-ui, sans-serif; max-width: 26rem; margin: 3rem auto; padding: 0 1rem; }}
main {{ overflow-wrap: anywhere; }}
button {{ font: inherit; width: 100%; padding: .75rem; }}
</style>
<main>
<p>PayPal simulator. No real money moves.</p>
{content}
</main>
</html>
"""
_HEADERS = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'"}


def page(content: str, status: int = 200) -> Response:
    return Response(status, _PAGE.format(content=content).encode(), "text/html; charset=utf-8", _HEADERS)


def button(label: str) -> str:
    return f'<form method="post"><button>{label}</button></form>'


def way_back(return_url: str | None, **query: str) -> str:
    if not (return_url and return_url.startswith(("http://", "https://"))):
        return ""
    url = return_url + ("&" if "?" in return_url else "?") + urlencode(query)
    return f'<p><a href="{escape(url)}">Return to the shop</a></p>'
