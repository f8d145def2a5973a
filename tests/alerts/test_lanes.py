from merchants.jobs.scheduling import JobType, Lane, Queue, offer_due_jobs, schedule
from merchants.models import Job
from tests.workers import run_next

PAY = JobType(f"{__name__}.chore", Queue.EXECUTOR)
SYNC = JobType(PAY.function, Queue.EXECUTOR, in_background=True)
MAIL = JobType(PAY.function, Queue.EXECUTOR, lane=Lane.MAIL)
CHAT = JobType(PAY.function, Queue.EXECUTOR, lane=Lane.CHAT)


def chore(shop, subject):
    return None


def ask(cast, job_type, *subjects):
    with cast.scope():
        for subject in subjects:
            schedule(job_type, shop_id=cast.shop.pk, subject=subject)


def running(*casts):
    offer_due_jobs(Queue.EXECUTOR)
    subjects = set()
    for cast in casts:
        with cast.scope():
            subjects |= set(Job.objects.exclude(held_until=None).values_list("subject", flat=True))
    return subjects


def test_messages_wait_for_no_other_work_and_hold_up_none(candles, souq):
    ask(candles, MAIL, "first mail")
    ask(souq, MAIL, "another shop's mail")
    ask(candles, MAIL, "second mail")
    ask(candles, SYNC, "back-fill 1", "back-fill 2")
    ask(candles, CHAT, "post 1", "post 2")
    ask(candles, PAY, "payment")
    assert running(candles, souq) == {"first mail", "post 1", "back-fill 1", "payment"}

    run_next(Queue.EXECUTOR)
    assert running(candles, souq) == {"another shop's mail", "post 1", "back-fill 1", "payment"}
