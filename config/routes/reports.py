"""The overview, the statement and the table of movements."""

from django.urls import path

from approvals.reports import api, views
from config.routes.base import Routes

ROUTES = Routes(
    in_a_shop=[
        path("overview", views.overview, name="overview"),
        path("statement", views.statement, name="statement"),
        path("exports", views.exports_page, name="exports"),
        path("exports/movements.csv", views.movements, {"form": "csv"}, name="movements_csv"),
        path("exports/movements.xlsx", views.movements, {"form": "xlsx"}, name="movements_xlsx"),
        path("exports/bookkeeping.csv", views.bookkeeping, name="bookkeeping_csv"),
    ],
    api=[
        path("statement", api.StatementView.as_view(), name="statement"),
        path("exports/movements.csv", api.MovementsCsv.as_view(), name="movements_csv"),
        path("exports/movements.xlsx", api.MovementsXlsx.as_view(), name="movements_xlsx"),
        path("exports/bookkeeping.csv", api.BookkeepingCsv.as_view(), name="bookkeeping_csv"),
    ],
)
