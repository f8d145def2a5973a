"""Under /api/v1/."""

from django.urls import path

from agent import api as agent
from approvals import api as approvals
from approvals.decisions.operations import OPERATIONS
from approvals.views import files
from audit import api as audit
from config import api as config
from policy import api as policy

app_name = "api"
urlpatterns = [
    path("actions", approvals.Actions.as_view(), name="actions"),
    path("actions/<uuid:action_id>", approvals.OneAction.as_view(), name="action"),
    *(
        path(f"actions/<uuid:action_id>/{name}", approvals.ActionOperation.as_view(operation=name), name=name)
        for name in OPERATIONS
    ),
    path("tools", approvals.Tools.as_view(), name="tools"),
    path("tools/<slug:name>", approvals.RunTool.as_view(), name="run_tool"),
    path("files", files.Files.as_view(), name="files"),
    path("chat", agent.Chat.as_view(), name="chat"),
    path("chat/<uuid:turn_id>", agent.OneTurn.as_view(), name="turn"),
    path("policy", policy.ShopPolicy.as_view(), name="policy"),
    path("audit/export.jsonl", audit.ExportJsonl.as_view(), name="export_jsonl"),
    path("audit/export.csv", audit.ExportCsv.as_view(), name="export_csv"),
    path("audit/checkpoint", audit.Checkpoint.as_view(), name="checkpoint"),
    path("schema", config.Schema.as_view(), name="schema"),
]
