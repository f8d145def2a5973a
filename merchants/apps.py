from django.apps import AppConfig
from django.core import checks
from django.utils.module_loading import autodiscover_modules

from merchants.chat_addresses import check_the_hosts_list


class MerchantsConfig(AppConfig):
    name = "merchants"

    def ready(self) -> None:
        # Any process may have to show a message that another one stored.
        autodiscover_modules("phrases", "catalogue")
        checks.register(check_the_hosts_list)
