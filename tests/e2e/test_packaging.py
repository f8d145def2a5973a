"""Installed outside the checkout, the product plays the same story. Dependencies are borrowed, not downloaded."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.e2e.installation import Installation
from tests.e2e.test_story import play_story

CHECKOUT = Path(__file__).resolve().parents[2]


def a_wheel(folder):
    # From a copy, because a build rewrites the compiled translations, which other tests are reading.
    made_here = shutil.ignore_patterns(".git", ".venv", ".tools", ".hypothesis", ".*_cache", "__pycache__", "*.mo")
    source = shutil.copytree(CHECKOUT, folder / "source", ignore=made_here)
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=source, check=True)
    (wheel,) = folder.glob("*.whl")
    return wheel


def a_git_url(folder):
    if not (CHECKOUT / ".git").exists():
        pytest.skip("needs a git checkout")
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.parametrize(("source", "language"), [(a_wheel, "en"), (a_git_url, "ar")])
def test_the_story_plays_from_an_installed_copy(browser, tmp_path, source, language):
    home = tmp_path / "environment"
    venv.create(home, symlinks=True)
    python, (packages,) = home / "bin" / "python", home.glob("lib/python*/site-packages")
    # A folder named in a .pth file has its own .pth files ignored, so the checkout itself stays out of reach.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed", "--disable-pip-version-check"]
    subprocess.run([python, "-m", "pip", "install", "--quiet", *offline, source(tmp_path)], cwd=tmp_path, check=True)
    found = subprocess.check_output([python, "-c", "import config; print(config.__file__)"], cwd=tmp_path, text=True)
    assert Path(found.strip()).is_relative_to(packages)

    with Installation(tmp_path, executable=home / "bin" / "tillguard") as installed:
        play_story(browser, installed.start(), language)
