from tests.config.test_offline_commands import tillguard  # noqa: F401
from tests.policy.test_compiler import SMALL


def test_check_warns_by_id_and_diff_exits_1_only_for_a_loosening(tillguard, tmp_path):  # noqa: F811
    shadowed = "  - {id: huge, when: {tool: create_refund, amount: {over: [90 USD, 90 EUR]}}, then: deny}\nlimits:"
    (tmp_path / "old.yaml").write_text(SMALL.replace("limits:", shadowed))
    (tmp_path / "new.yaml").write_text(SMALL.replace("200 USD", "199.99 USD"))

    status, warnings = tillguard("policy", "check", "old.yaml")
    tighter, looser = (
        tillguard("policy", "diff", f"{a}.yaml", f"{b}.yaml") for a, b in [("old", "new"), ("new", "old")]
    )

    assert (status, warnings.startswith("old.yaml:7: warning: The rule huge can never match")) == (0, True)
    assert (tighter[0], tighter[1].startswith("Tighter: "), "50.01" in tighter[1]) == (0, True, True)
    assert (looser[0], "Before: denied (daily). After: needs approval (large)." in looser[1]) == (1, True)
