"""The manual, held against the code."""

import json
import re

import click
import pytest
from babel.messages.pofile import read_po
from click.testing import CliRunner

from approvals.catalogue import TOOLS, VOCABULARY
from approvals.decisions.operations import OPERATIONS
from approvals.pay_runs.reading import read_file
from config.cli import main
from config.evaluation.suite import load_scenarios
from merchants.models import Payee
from policy.compiler import compile_policy
from tests.manual import PAGES, ROOT, examples, read
from tests.purchases.buying import MANDATE, link_wallet


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def commands(group=main, words=("tillguard",)):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_what_a_page_points_to_exists(page):
    text = page.read_text()
    found = re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]*)#?([^)"]*)', text)
    links = [(page.parent / path if path else page, anchor) for path, anchor in found]
    named = [ROOT / path for path in re.findall(r"`(\w+/[\w/.]*)`", text) if (ROOT / path.split("/")[0]).is_dir()]
    source = [path for path in named if path.suffix in {".py", ".toml", ".yaml", ".tsv"} or "tests" in path.parts]

    assert [path for path in [path for path, _ in links] + source if not path.exists()] == []
    assert [(path.name, anchor) for path, anchor in links if anchor and anchor not in anchors(path)] == []


def test_the_readme_leads_to_every_page():
    linked = {(ROOT / path).resolve() for path in re.findall(r"\]\(([^)#]+)", read("README.md"))}

    assert set(PAGES) - linked == {ROOT / "README.md"}


@pytest.mark.parametrize("name", ["staff.md", "owners.md"])
def test_the_guides_name_buttons_and_pages_as_the_product_does_in_both_languages(name):
    with (ROOT / "config/locale/ar/LC_MESSAGES/django.po").open("rb") as file:
        labels = {(message.id, message.string) for message in read_po(file) if not message.pluralizable}
    english, arabic = (re.findall(r"\*\*(.+?)\*\*", read(f"{folder}/{name}")) for folder in ("docs", "docs/ar"))

    assert [pair for pair in zip(english, arabic, strict=True) if pair not in labels] == []
    assert examples(f"docs/ar/{name}", "sh") == examples(f"docs/{name}", "sh")


def test_the_manual_names_every_command_and_only_options_that_exist():
    text = "\n".join(page.read_text() for page in PAGES)
    listed = read("docs/running.md")
    for words, command in commands():
        options = {option for parameter in command.params for option in parameter.opts}
        used = re.findall(r"--[a-z-]+", " ".join(re.findall(rf"{words}\b([^`\n&#]*)", text)))

        assert " ".join(words.split()[:2]) in listed
        assert set(used) <= options, words


def test_the_api_page_lists_every_route(candles):
    routes = {
        f"{method.upper()} {re.sub(r'{.*?}', '<id>', path.removeprefix('/api/v1/'))}"
        for path, methods in json.loads(candles.clerk.get("schema").content)["paths"].items()
        for method in methods
    }
    listed = set(re.findall(r"`((?:GET|POST|PUT|DELETE) \S+)`", read("docs/api.md")))
    listed |= {f"POST actions/<id>/{name}" for name in OPERATIONS}
    by_tool = re.compile(r"\w+ tools/.+")

    assert {route for route in routes if not by_tool.fullmatch(route)} == {
        route for route in listed - {"POST actions/<id>/<operation>"} if not by_tool.fullmatch(route)
    }


def test_the_api_page_lists_every_tool_with_its_arguments_and_every_operation():
    text = read("docs/api.md")
    rows = re.findall(r"^\| `(\w+)` \| (?:read|write) \| (.*) \|$", text, re.MULTILINE)

    assert {name: set(re.findall(r"`(.+?)`", arguments)) for name, arguments in rows} == {
        tool.name: {
            name if field.is_required() else f"{name}?"
            for name, field in tool.arguments.model_fields.items()
            if name != "reason"
        }
        for tool in TOOLS.values()
    }
    assert [name for name in OPERATIONS if f"`{name}`" not in text] == []


def test_the_policy_page_has_a_valid_example_and_names_every_fact():
    (policy,) = examples("docs/policies.md", "yaml")

    assert compile_policy(policy, VOCABULARY).limits
    assert [fact.name for fact in VOCABULARY.facts if f"| `{fact.name}` |" not in read("docs/policies.md")] == []


def test_the_example_of_a_comparison_is_what_the_command_prints(tmp_path, monkeypatch):
    (example,) = examples("docs/policies.md", "console")
    command, printed = example.splitlines()
    standard = read("policy/presets/standard.yaml")
    large = "{tool: create_refund, amount: {over: %d USD}}"
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.yaml").write_text(standard)
    (tmp_path / "new.yaml").write_text(standard.replace(large % 50, large % 80))

    assert printed in CliRunner().invoke(main, command.split()[2:]).stdout.splitlines()


def test_the_example_pay_run_is_read():
    (example,) = examples("docs/pay-runs.md", "csv")
    payees = [Payee(pk=1, name="Designer", address="designer@example.com")]

    rows = read_file(example.encode(), currency="USD", payees=payees).rows

    assert [(row.item["recipient"], row.item["amount"]) for row in rows] == [
        ("courier@example.com", "18.00"),
        ("designer@example.com", "30.00"),
    ]


def test_the_example_scenario_loads(tmp_path):
    (example,) = examples("docs/evaluation.md", "toml")
    (tmp_path / "example.toml").write_text(example)

    assert [scenario.id for scenario in load_scenarios(tmp_path)] == ["postage-en"]


def test_the_example_purchase_is_paid(candles, clock):
    (example,) = map(json.loads, examples("docs/purchases.md", "json"))
    link_wallet(candles, clock)

    candles.enlist("Buyer", MANDATE).propose(example["tool"], **example["arguments"])
    clock.run(3)

    assert [row["amount"] for row in candles.paypal.ledger("capture")] == ["24.00"]
