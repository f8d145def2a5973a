"""The exports as HTTP responses, for the page and the API alike."""

from collections.abc import Iterator
from datetime import tzinfo

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from audit.chain import Actor
from audit.exports import export_csv, export_jsonl


def jsonl_download(*, shop_id: str, actor: Actor) -> StreamingHttpResponse:
    return _attachment(export_jsonl(shop_id=shop_id, actor=actor), f"{shop_id}-audit.jsonl", "application/jsonl")


def csv_download(*, shop_id: str, actor: Actor, zone: tzinfo) -> StreamingHttpResponse:
    return _attachment(export_csv(shop_id=shop_id, actor=actor, zone=zone), f"{shop_id}-audit.csv", "text/csv")


def _attachment(content: Iterator[bytes], name: str, media_type: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name) or ""}
    return StreamingHttpResponse(content, content_type=f"{media_type}; charset=utf-8", headers=headers)
