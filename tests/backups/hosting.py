"""The host's real commands, run in the test's process and on its database."""

import os
from unittest import mock

from click.testing import CliRunner

from config import keys
from config.cli import main
from config.keeping.files import write_key
from merchants.models import Job
from paypal_gateway.sync.scheduling import READ_FEED, start
from tests.pages.visitor import Visitor
from tests.settings import ALL_KEYS
from tests.workers import work


class Host:
    def __init__(self, folder, monkeypatch, settings):
        self.data_dir, self.file = folder / "data", folder / "shop.backup"
        self._monkeypatch, self._settings = monkeypatch, settings
        self.data_dir.mkdir()
        # The commands look for it. They use the database that the settings name.
        (self.data_dir / "tillguard.sqlite3").touch()
        for name, key in ALL_KEYS.items():
            write_key(name, key, self.data_dir)

    def tries(self, *arguments, typed=None, **environment):
        with mock.patch.dict(os.environ, environment):
            command = [*map(str, arguments), "--data-dir", str(self.data_dir)]
            return CliRunner().invoke(main, command, input=typed, catch_exceptions=False)

    def runs(self, *arguments, **environment):
        result = self.tries(*arguments, **environment)
        assert result.exit_code == 0, result.output
        return result.output

    def backs_up(self):
        return self.runs("backup", self.file, "--overwrite")

    def restores(self):
        return self.runs("restore", self.file, "--yes")

    @property
    def keys(self):
        return keys.read(ALL_KEYS, self.data_dir)

    def restarts(self):
        """Every role takes up the keys that are in the files now."""
        for name, key in self.keys.items():
            self._monkeypatch.setitem(ALL_KEYS, name, key)
        self._settings.KEYS = keys.load("web", self.data_dir)
        self._settings.SECRET_KEY = ALL_KEYS["secret"].hex()


def catch_up(shop, clock):
    """As an executor that has started does, but with one pass over PayPal's lists, since each costs."""
    clock.jump(seconds=22)
    with shop.scope():
        start(shop.connection)
    work()
    with shop.scope():
        Job.objects.filter(function=READ_FEED.function).delete()
    clock.jump(seconds=11)
    work()


def lift(shop, **typed):
    owner = Visitor(shop.owner)
    return owner.submits(owner.opens("freeze/restore").one("form", id="lift"), **typed)


def is_frozen(shop):
    return shop.owner.get("freeze").json()["frozen"]
