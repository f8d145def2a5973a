"""What a process does before it can use Django."""

import os

from config import keys, paths


def prepare_environment() -> None:
    if os.environ.get("TILLGUARD_ROLE", "web") == "web":
        keys.ensure(paths.data_dir())
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"


def start_django() -> None:
    import django

    prepare_environment()
    django.setup()
