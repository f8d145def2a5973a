"""The exports as HTTP responses, for the page and the API alike."""

from django.http import StreamingHttpResponse

from audit.chain import Actor
from audit.exports import TableFormat, export_jsonl, export_table
from audit.periods import Period
from audit.sheets import attachment


def jsonl_download(*, shop_id: str, actor: Actor) -> StreamingHttpResponse:
    return attachment(export_jsonl(shop_id=shop_id, actor=actor), name=f"{shop_id}-audit.jsonl")


def table_download(*, shop_id: str, actor: Actor, period: Period, file_format: TableFormat) -> StreamingHttpResponse:
    content = export_table(shop_id=shop_id, actor=actor, period=period, file_format=file_format)
    return attachment(content, name=f"{shop_id}-audit{period.suffix}.{file_format}")
