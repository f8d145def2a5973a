from django.apps import AppConfig
from django.core import checks


class InstallationConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        from config.checks import check_settings

        checks.register(check_settings, checks.Tags.security, deploy=True)
