"""The audit log."""

from django.urls import path

from audit import api, views
from config.routes.base import Routes

ROUTES = Routes(
    in_a_shop=[
        path("audit", views.log, name="audit"),
        path("audit/actions/<uuid:action_id>", views.timeline, name="timeline"),
        path("audit/export.jsonl", views.export_jsonl, name="export_jsonl"),
        path("audit/export.csv", views.export_table, {"file_format": "csv"}, name="export_csv"),
        path("audit/export.xlsx", views.export_table, {"file_format": "xlsx"}, name="export_xlsx"),
        path("audit/checkpoint", views.checkpoint, name="checkpoint"),
    ],
    api=[
        path("audit/export.jsonl", api.ExportJsonl.as_view(), name="export_jsonl"),
        path("audit/export.csv", api.ExportCsv.as_view(), name="export_csv"),
        path("audit/export.xlsx", api.ExportXlsx.as_view(), name="export_xlsx"),
        path("audit/checkpoint", api.Checkpoint.as_view(), name="checkpoint"),
    ],
)
