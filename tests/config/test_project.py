from django.core.management import call_command

from config import keys


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")


def test_only_the_executor_gets_the_mail_servers_password():
    given = {"TILLGUARD_EMAIL_URL": "smtp://user:password@localhost"}

    assert keys.environment_for("web", given) == {"TILLGUARD_ROLE": "web", "TILLGUARD_SENDS_MAIL": "1"}
    assert given.items() < keys.environment_for("executor", given).items()


def test_a_role_reads_only_its_own_key_files(tmp_path):
    keys.ensure(tmp_path)
    made = keys.load("executor", tmp_path)
    for name in ("grant", "checkpoint"):
        (tmp_path / "keys" / name).unlink()

    keys.ensure(tmp_path)

    assert keys.load("executor", tmp_path) == made
    assert set(made) == {"secret", "digest", "grant_public", "seal"}
