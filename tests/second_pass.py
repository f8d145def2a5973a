"""A pytest plugin that keeps only the tests worth running again on PostgreSQL."""

import pytest

# Where the databases could differ. Add a folder or file that rests on locks, constraints, raw SQL or the order of rows.
ON_BOTH_DATABASES = (
    "tests/agent/test_model_outages.py",
    "tests/approvals/test_deciding.py",
    "tests/approvals/test_queue_races.py",
    "tests/approvals/test_races.py",
    "tests/approvals/test_replay.py",
    "tests/audit/test_log.py",
    "tests/audit/test_page.py",
    "tests/audit/test_verifier.py",
    "tests/back_office/test_payees.py",
    "tests/back_office/test_payout_races.py",
    "tests/back_office/test_questions.py",
    "tests/backups",
    "tests/erasure",
    "tests/faults/workers/test_kills.py",
    "tests/merchants",
    "tests/paypal_gateway/test_mirror.py",
    "tests/paypal_gateway/test_search.py",
    "tests/paypal_gateway/test_webhooks.py",
    "tests/policy/test_versions.py",
    "tests/purchases/test_races.py",
    "tests/setup/test_first_run.py",
    # These send numbers too large for a column and NUL characters, which only PostgreSQL refuses.
    "tests/approvals/test_api.py",
    "tests/pages/test_log_and_policy.py",
    "tests/pages/test_payments.py",
    "tests/purchases/test_layers.py",
)
# Long, and they ask nothing of the database that the plain refund's kills do not.
_KILLS = "tests/faults/workers/test_kills.py::test_money_moves_once_wherever_the_worker_dies"
_ON_SQLITE_ONLY = {f"{_KILLS}[a_refund_that_has_to_be_replayed]", f"{_KILLS}[a_capture]"}
_DATABASE_FIXTURES = {"db", "transactional_db", "live_server", "django_db_setup"}


def pytest_configure(config):
    if gone := [name for name in ON_BOTH_DATABASES if not (config.rootpath / name).exists()]:
        raise pytest.UsageError(f"ON_BOTH_DATABASES in {__name__} names what does not exist: {', '.join(gone)}")


def pytest_ignore_collect(collection_path, config):
    """Saves importing the others. False would overrule --ignore."""
    return (collection_path.is_file() and not _is_listed(collection_path, config)) or None


def pytest_collection_modifyitems(config, items):
    listed = (item for item in items if _is_listed(item.path, config) and item.nodeid not in _ON_SQLITE_ONLY)
    items[:] = filter(_uses_a_database, listed)


def _is_listed(path, config):
    return any(path.is_relative_to(config.rootpath / name) for name in ON_BOTH_DATABASES)


def _uses_a_database(item):
    return bool(item.get_closest_marker("django_db") or _DATABASE_FIXTURES.intersection(item.fixturenames))
