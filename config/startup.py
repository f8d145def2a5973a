"""What a process does before it can use Django."""

import os

from config import keys, paths


def prepare_environment() -> None:
    keys.ensure(paths.data_dir())
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"


def start_django() -> None:
    import django

    prepare_environment()
    django.setup()
