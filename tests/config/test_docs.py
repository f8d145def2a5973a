"""The manual, held against the code."""

import re
from pathlib import Path

import pytest

from approvals.catalogue import TOOLS, VOCABULARY
from approvals.decisions.operations import OPERATIONS
from policy.compiler import compile_policy

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_what_a_page_points_to_exists(page):
    text = page.read_text()
    links = [page.parent / link for link in re.findall(r'(?:\]\(|src=")(?!https?:|#)([^)#"]+)', text)]
    tests = [ROOT / path for path in re.findall(r"`(tests/[\w/.]+)`", text)]

    assert [path for path in links + tests if not path.exists()] == []


def test_the_api_page_lists_every_tool_with_its_arguments_and_every_operation():
    text = (ROOT / "docs/api.md").read_text()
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
    text = (ROOT / "docs/policies.md").read_text()

    assert compile_policy(re.search(r"```yaml\n(.*?)```", text, re.DOTALL)[1], VOCABULARY).limits
    assert [fact.name for fact in VOCABULARY.facts if f"| `{fact.name}` |" not in text] == []
