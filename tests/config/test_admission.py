"""What lets a role start, and what lets several share one database."""

import threading
import time
from dataclasses import replace
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.core.checks import run_checks
from django.db import OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client
from django.utils import timezone
from django_q.models import OrmQ

from config import keys
from config.checkups.installation import check_everything
from config.health import stopped_queues
from config.models import Heartbeat
from config.processes import admission, key_marks, schema, supervisor
from config.processes.programs import Options, programs_of
from config.processes.pulse import Beater, PromptingBroker
from config.processes.telling import CannotStart
from config.starting import first_link
from tests.e2e.installation import eventually
from tests.setup.test_first_run import signs_up


def admit():
    admission.admit_worker(while_waiting=lambda: pytest.fail("It waited."))


def doctor():
    return "\n".join(str(finding) for finding in check_everything(mail_to=None) if finding.verdict == "FAIL")


@pytest.mark.parametrize(
    ("given", "fault"),
    [
        ({"PUBLIC_URL": "http://till.local:8000", "ALLOW_LIVE": False}, None),
        ({"PUBLIC_URL": "http://127.0.0.1:8000"}, None),
        ({"PUBLIC_URL": "https://till.example"}, None),
        ({"PUBLIC_URL": "till.example"}, "E001"),
        ({"PUBLIC_URL": "https://till.example/shop"}, "E001"),
        ({"PUBLIC_URL": "https://till.example:port"}, "E001"),
        ({"PUBLIC_URL": "http://till.local:8000"}, "E002"),
        ({"DEMO": True}, "E003"),
        ({"WORKERS": {"executor": 0}}, "E004"),
    ],
)
def test_unsafe_settings_stop_the_start(db, settings, given, fault):
    for name, value in ({"ALLOW_LIVE": True, "DEMO": False} | given).items():
        setattr(settings, name, value)
    key_marks.leave()
    errors = [one for one in run_checks(tags=["security"], include_deployment_checks=True) if one.is_serious()]

    assert [error.id for error in errors] == ([f"tillguard.{fault}"] if fault else [])
    if fault:
        with pytest.raises(CannotStart, match="TILLGUARD_"):
            admit()
        assert errors[0].hint in doctor()
    else:
        admit()


@pytest.mark.parametrize(("workers", "is_warned"), [(2, True), (3, False)])
def test_an_executor_with_no_worker_to_spare_for_messages_starts_and_says_so(db, settings, capsys, workers, is_warned):
    settings.ROLE, settings.WORKERS = "executor", settings.WORKERS | {"executor": workers}
    key_marks.leave()

    admit()

    assert ("TILLGUARD_EXECUTOR_WORKERS to 3 or more" in capsys.readouterr().err) == is_warned


def test_a_worker_waits_for_its_schema_and_refuses_a_newer_one(db, monkeypatch):
    recorder, waits = MigrationRecorder(connection), []
    monkeypatch.setattr(admission.time, "sleep", waits.append)
    recorder.record_unapplied("config", "0001_initial")
    steps = [key_marks.leave, lambda: recorder.record_applied("config", "0001_initial")]

    admission.admit_worker(while_waiting=lambda: steps.pop(0)())
    assert len(waits) == 2

    recorder.record_applied("approvals", "9999_later")
    with pytest.raises(CannotStart, match=r"newer Tillguard.*9999_later"):
        admit()
    assert "newer Tillguard" in doctor()


def test_one_process_at_a_time_prepares_the_database(transactional_db, settings, tmp_path):
    settings.DATA_DIR, entered = tmp_path, threading.Event()

    def enter():
        with schema.alone():
            entered.set()

    with schema.alone():
        (second := threading.Thread(target=enter)).start()
        assert not entered.wait(0.3)
    second.join(30)
    assert entered.is_set()


def test_another_installations_keys_are_refused_once_there_is_a_shop(db, settings, request):
    def start_web_with(digest):
        settings.KEYS = settings.KEYS | {"digest": digest}
        key_marks.leave()
        admit()

    ours = settings.KEYS["digest"]
    start_web_with(keys.generate()["digest"])
    start_web_with(ours)
    request.getfixturevalue("candles")

    with pytest.raises(CannotStart, match="not the ones"):
        start_web_with(keys.generate()["digest"])
    assert "not the ones" in doctor()
    start_web_with(ours)


def test_only_postgresql_is_shared_with_another_host(db, monkeypatch):
    monkeypatch.setattr(admission.time, "sleep", lambda seconds: None)
    key_marks.leave()
    Heartbeat.objects.create(queue="decider", host="elsewhere", good_until=timezone.now() + timedelta(minutes=1))

    if connection.vendor == "sqlite":
        with pytest.raises(CannotStart, match=r"elsewhere.*DATABASE_URL"):
            admit()
    else:
        admit()


def test_each_cluster_has_its_own_pulse_and_heartbeat(db, tmp_path):
    pulses = [tmp_path / "one", tmp_path / "other"]
    brokers = [PromptingBroker("executor", pulse) for pulse in pulses]
    assert [len(broker.dequeue()) for broker in brokers * 2] == [1, 1, 0, 0]
    assert not OrmQ.objects.exists()

    beaters = [Beater("executor", pulse) for pulse in pulses]
    time.sleep(0.02)  # A file's clock is coarse.
    for beater in beaters:
        beater.pulse.touch()
        beater.report()
    for beater in beaters:
        assert "executor" not in stopped_queues()
        beater.withdraw()
    assert "executor" in stopped_queues()


def test_a_cluster_takes_each_of_its_tasks_once_and_outlasts_the_database(transactional_db, tmp_path, monkeypatch):
    def gone(*query):
        raise OperationalError

    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    ours, other = (PromptingBroker(queue, tmp_path / queue) for queue in ("executor", "planner"))
    other.enqueue("theirs")
    task_id = ours.enqueue("ours")

    with connection.execute_wrapper(gone):
        assert ours.dequeue() == []
    assert ours.dequeue() == [(task_id, "ours")]
    assert [task_id for task_id, _ in ours.dequeue()] == [None]


def test_a_cluster_that_is_starting_is_not_judged_by_the_last_ones_pulse(tmp_path):
    (executor,) = programs_of("executor", Options(data_dir=tmp_path), scratch=tmp_path)
    executor.pulse.touch()
    assert executor.is_well()

    slow_to_start = replace(executor, command=["sh", "-c", f"touch {tmp_path}/begun; exec cat"])
    keepers = supervisor.start([slow_to_start], refused=threading.Event())
    try:
        eventually((tmp_path / "begun").exists)
        assert not executor.is_well()
    finally:
        supervisor.stop(keepers)


def test_each_webs_first_link_works_until_one_is_used(db):
    clients = [Client(), Client()]
    for client, link in zip(clients, [first_link.renew(keep_others=True) for _ in clients], strict=True):
        assert client.get(urlsplit(link).path).status_code == 302

    assert signs_up(clients[0], "/start").status == 200
    assert signs_up(clients[1], "/start", email="second@lamps.example").status == 404
