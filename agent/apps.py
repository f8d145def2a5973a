from importlib import import_module

from django.apps import AppConfig


class AgentConfig(AppConfig):
    name = "agent"

    def ready(self) -> None:
        # Any role may have to show a stored warning.
        import_module("agent.model.phrases")
