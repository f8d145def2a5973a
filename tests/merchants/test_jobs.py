from datetime import timedelta

import pytest
from django_q.models import OrmQ

from audit import chain
from merchants.jobs.running import run
from merchants.jobs.scheduling import JobType, Queue, TryLater, offer_due_jobs, schedule
from merchants.models import Job
from tests.workers import work

CHORE = JobType(f"{__name__}.chore", Queue.EXECUTOR)
SYNC = JobType(f"{__name__}.chore", Queue.EXECUTOR, in_background=True)
runs, behaviours = [], []


def chore(shop, subject):
    runs.append(subject)
    return behaviours.pop(0)() if behaviours else None


def failing(error):
    def fail():
        raise error

    return fail


@pytest.fixture(autouse=True)
def _fresh():
    runs.clear()
    behaviours.clear()


def ask(cast, *subjects, job_type=CHORE, **options):
    with cast.scope():
        for subject in subjects:
            schedule(job_type, shop_id=cast.shop.pk, subject=subject, **options)


def offered(cast):
    offer_due_jobs(Queue.EXECUTOR)
    with cast.scope():
        return sorted(Job.objects.exclude(held_until=None).values_list("subject", flat=True))


def test_a_job_asked_for_twice_or_delivered_twice_runs_once(candles):
    ask(candles, "a", "a")
    with candles.scope():
        job_id = Job.objects.get().pk

    run("candles", job_id)
    work()

    assert runs == ["a"]


def test_a_job_asked_for_while_it_runs_runs_again(candles):
    behaviours.append(lambda: ask(candles, "a"))
    ask(candles, "a")
    work()

    assert runs == ["a", "a"]


def test_a_job_goes_with_its_transaction(candles):
    def ask_and_fail():
        with chain.locked("candles"):
            ask(candles, "a")
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        ask_and_fail()
    work()

    assert runs == []


def test_a_job_waits_for_its_time(candles, clock):
    ask(candles, "a", after=timedelta(seconds=30))
    clock.run(20)
    assert runs == []

    clock.run(11)
    assert runs == ["a"]


def test_a_job_that_the_queue_lost_is_offered_again(candles, clock):
    ask(candles, "a")
    OrmQ.objects.all().delete()

    clock.run(11)

    assert runs == ["a"]


def test_asking_again_does_not_cut_a_backoff_short(candles, clock):
    behaviours.append(failing(TryLater(retry_after=timedelta(seconds=30))))
    ask(candles, "a")
    work()

    ask(candles, "a")
    clock.run(20)

    assert runs == ["a"]


def test_a_job_that_crashes_is_logged_and_jams_nothing(candles, clock, errors_logged):
    behaviours.append(failing(KeyError()))
    ask(candles, "a", "b", "c")

    clock.run(2)

    assert (runs, len(errors_logged)) == (["a", "b", "c", "a"], 1)
    errors_logged.clear()


def test_one_shop_gets_half_the_workers_and_background_work_one_of_those(candles, souq):
    ask(candles, "sync 1", "sync 2", job_type=SYNC)
    ask(candles, "a", "b", "c")
    ask(souq, "x", "y", "z")

    assert (offered(candles), offered(souq)) == (["a", "sync 1"], ["x", "y"])
    work()
    assert len(runs) == 8


def test_a_backlog_of_background_work_does_not_hold_up_a_queue_with_one_worker(candles):
    ask(candles, "sync 1", "sync 2", "sync 3", job_type=JobType(CHORE.function, Queue.DECIDER, in_background=True))
    ask(candles, "decision", job_type=JobType(CHORE.function, Queue.DECIDER))
    work()

    assert runs == ["sync 1", "decision", "sync 2", "sync 3"]
