"""The contract of the jobs port, which every back end passes."""

import threading
import time
from concurrent.futures import CancelledError

import pytest

from coir.backends.desktop.jobs import ThreadJobs
from coir.core.inbox import Inbox
from coir.platform.jobs import NullJobs


@pytest.fixture(params=[NullJobs, ThreadJobs])
def jobs(request):
    return request.param()


@pytest.fixture
def inbox():
    return Inbox()


@pytest.fixture
def queue(jobs, inbox):
    queue = jobs.open_queue("test", inbox)
    yield queue
    queue.close()


def itself(job):
    return job


def reports(jobs, inbox, count):
    deadline = time.monotonic() + 30
    while len(inbox) < count and time.monotonic() < deadline:
        jobs.poll()
        time.sleep(0.001)
    return list(inbox.drain())


def test_jobs_run_in_order_and_each_reports_once(jobs, inbox, queue):
    ran = []
    submitted = [queue.submit(lambda n=n: ran.append(n) or n * n, itself) for n in range(5)]
    arrived = reports(jobs, inbox, 5)
    queue.close()
    assert (ran, len(arrived), set(arrived), len(inbox)) == ([0, 1, 2, 3, 4], 5, set(submitted), 0)
    assert [job.result() for job in submitted] == [0, 1, 4, 9, 16]


def test_an_exception_is_kept_for_whoever_asks_for_the_result(jobs, inbox, queue):
    queue.submit(lambda: 1 / 0, itself)
    (job,) = reports(jobs, inbox, 1)
    with pytest.raises(ZeroDivisionError):
        job.result()


def test_a_result_can_be_waited_for_without_a_frame(jobs, inbox, queue):
    ran = []
    assert queue.submit(lambda: ran.append(1) or "read", lambda job: "ended").result() == "read"
    jobs.poll()
    assert (reports(jobs, inbox, 1), ran) == (["ended"], [1])


def test_a_cancelled_job_reports_but_does_not_run(jobs, inbox, queue):
    ran, gate = [], threading.Event()
    queue.submit(lambda: gate.wait(30), lambda job: "first")
    second = queue.submit(lambda: ran.append(2), lambda job: "second")
    second.cancel()
    gate.set()
    assert (sorted(reports(jobs, inbox, 2)), ran) == (["first", "second"], [])
    with pytest.raises(CancelledError):
        second.result()


def test_cancelling_a_finished_job_keeps_its_result(queue):
    job = queue.submit(lambda: 7, itself)
    job.result()
    job.cancel()
    assert job.result() == 7


def test_closing_a_queue_cancels_its_waiting_jobs_and_leaves_other_queues(jobs, inbox, queue):
    ran, gate = [], threading.Event()
    other = jobs.open_queue("other", inbox)
    queue.submit(lambda: gate.wait(30), itself)
    queue.submit(lambda: ran.append("closed"), lambda job: gate.set())
    other.submit(lambda: ran.append("open"), itself)
    queue.close()
    assert (len(reports(jobs, inbox, 3)), ran) == (3, ["open"])
    other.close()
