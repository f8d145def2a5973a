from importlib import import_module

from django.apps import AppConfig


class ApprovalsConfig(AppConfig):
    name = "approvals"

    def ready(self) -> None:
        # Any process may have to show these, and `merchants` discovers only an app's top-level phrases.
        for package in ("alerts", "daily", "recovery"):
            import_module(f"approvals.{package}.phrases")
