"""The Dockerfile, the Compose file, the Blueprint and the table of settings, held against the code."""

import json
import re
import shlex
import stat
import tomllib

import click
import pytest
from click.testing import CliRunner
from ruamel.yaml import YAML

from config import keys
from config.cli import main
from tests.manual import ROOT

PACKAGES = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"][
    "packages"
]
COMPOSE, RENDER = (YAML(typ="safe").load(ROOT / name) for name in ("compose.yaml", "render.yaml"))
KEY_VARIABLES = {keys.variable(name) for name in keys.generate()}
BETWEEN_PROCESSES = {"TILLGUARD_ROLE", "TILLGUARD_DEMO", "TILLGUARD_LINK_FILE", "TILLGUARD_PULSE_FILE"}
OF_CLIENTS = {"TILLGUARD_URL", "TILLGUARD_TOKEN"}


def variables_in(text):
    return set(re.findall(r"\b(?:TILLGUARD_[A-Z_]*[A-Z]|DATABASE_URL)\b", text))


@pytest.fixture(scope="module")
def read_by_the_code():
    sources = "".join(path.read_text() for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    return variables_in(" ".join(re.findall(r'"([A-Z_]+)"', sources))) | KEY_VARIABLES


def parsed(words):
    """The parameters of a `tillguard` command line. It raises when there is no such command or option."""
    program, *words = words
    assert program == "tillguard"
    command = main
    while isinstance(command, click.Group):
        command = command.commands[words.pop(0)]
    return command.make_context(command.name, words).params


def assert_only_its_own(role, *, variables, key_names):
    assert key_names == set(keys.ROLE_KEYS[role])
    assert variables <= set(keys.environment_for(role, dict.fromkeys(variables, "given")))


def test_the_manual_lists_every_setting_and_no_other(read_by_the_code):
    pages = (ROOT / "docs/hosting.md").read_text() + (ROOT / "docs/models.md").read_text()
    listed = variables_in(" ".join(re.findall(r"^\| (`.*?`) \|", pages, re.MULTILINE)))

    assert listed == read_by_the_code - BETWEEN_PROCESSES - OF_CLIENTS - KEY_VARIABLES


@pytest.mark.parametrize("name", ["Dockerfile", "compose.yaml", "render.yaml", "docs/hosting.md", "docs/owners.md"])
def test_each_variable_named_exists(name, read_by_the_code):
    assert variables_in((ROOT / name).read_text()) <= read_by_the_code


def test_compose_gives_each_role_its_own_user_and_secrets():
    for role in keys.ROLE_KEYS:
        service = COMPOSE["services"][role]
        mounted = {one["source"]: one["target"] for one in service.get("secrets", [])}

        assert parsed(service["command"])["role"] == role
        assert_only_its_own(role, variables=set(service.get("environment", ())), key_names=set(mounted))
        assert mounted == {name: f"/data/keys/{name}" for name in mounted}
        assert not {"env_file", "ports"} & set(service)
    users = {COMPOSE["services"][role]["user"].split(":")[0] for role in keys.ROLE_KEYS}
    assert len(users - {"0", "root"}) == len(keys.ROLE_KEYS)
    assert COMPOSE["secrets"] == {name: {"file": f"secrets/{name}"} for name in keys.generate()}


def test_the_blueprint_gives_each_role_its_own_secrets_and_holds_none():
    services = {parsed(shlex.split(one["dockerCommand"]))["role"]: one for one in RENDER["services"]}
    (group,) = RENDER["envVarGroups"]

    assert (set(services), services["web"]["healthCheckPath"]) == ({"web", "planner", "executor"}, "/healthz")
    for role, service in services.items():
        given = {one["key"]: one for one in service["envVars"] + group["envVars"] if "key" in one}
        held = {name for name in keys.generate() if keys.variable(name) in given}
        assert_only_its_own(role, variables=set(given), key_names=held)
        assert not any({"value", "generateValue"} & set(given[keys.variable(name)]) for name in held)


def test_the_image_is_not_root_and_is_built_from_the_packages_alone():
    dockerfile, ignored = ((ROOT / name).read_text() for name in ("Dockerfile", ".dockerignore"))
    let_in = set(re.findall(r"^!(.+)", ignored, re.MULTILINE))

    assert int(re.findall(r"^USER (\d+)", dockerfile, re.MULTILINE)[-1]) > 0
    assert parsed(json.loads(re.search(r"^CMD (.+)", dockerfile, re.MULTILINE)[1]))["host"] == "0.0.0.0"
    assert "\n*\n" in ignored
    assert {name for name in let_in if (ROOT / name).is_dir()} == {*PACKAGES, "templates"}
    assert all((ROOT / name).exists() for name in let_in)


def test_generated_keys_load_are_pairs_and_replace_none(tmp_path, monkeypatch):
    def generate(*options):
        return CliRunner().invoke(main, ["keys", "generate", *options])

    def load():
        return {name: key for role in keys.ROLE_KEYS for name, key in keys.load(role, tmp_path).items()}

    assert generate("--into", tmp_path / "keys").exit_code == 0
    from_files = load()
    assert stat.S_IMODE((tmp_path / "keys").stat().st_mode) == 0o700
    assert (generate("--into", tmp_path / "keys").exit_code, load()) == (1, from_files)

    for name, value in re.findall(r"^(\w+)=(.*)", generate().output, re.MULTILINE):
        monkeypatch.setenv(name, value)
    assert not set(load().values()) & set(from_files.values())
    for found in (from_files, load()):
        assert keys.with_public_halves({name: found[name] for name in keys.PRIVATE}) == found
