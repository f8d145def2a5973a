"""The owner downloads the log, in the format that the file's name ends in: python -m tests.bench.scale.download FILE"""

import sys
from pathlib import Path

import django


def download(file):
    from django.test import Client

    from merchants.models import Member

    owner, browser = Member._base_manager.get(role="owner"), Client()
    browser.force_login(owner.user)
    with file.open("wb") as saved:
        saved.writelines(browser.get(f"/s/{owner.shop_id}/audit/export{file.suffix}").streaming_content)


if __name__ == "__main__":
    django.setup()
    download(Path(sys.argv[1]))
