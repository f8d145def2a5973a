from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class MerchantsConfig(AppConfig):
    name = "merchants"

    def ready(self) -> None:
        # Any process may have to show a message that another one stored.
        autodiscover_modules("phrases", "catalogue")
