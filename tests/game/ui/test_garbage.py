"""A session that never rests must still give its memory back."""

import gc
import weakref

from game.play.jobs import Job
from game.ui import garbage


class Table:
    pass


def test_a_cancelled_job_lets_go_of_its_work_with_no_collection():
    held = []

    def work(job):
        held.append(weakref.ref(table := Table()))
        job.cancel()
        job.report()
        return table

    job = Job(work)
    job._thread.join()
    assert held[0]() is None


def test_garbage_is_sought_in_busy_frames_only_when_memory_has_grown(monkeypatch):
    megabytes, sought = [0], []
    monkeypatch.setattr(garbage, "_PERIOD", 0.0)
    monkeypatch.setattr(garbage, "_bytes_in_use", lambda: megabytes[0] * 2**20)
    monkeypatch.setattr(gc, "collect", lambda: sought.append(megabytes[0]))
    with garbage.seldom_collecting() as collector:
        for megabytes[0] in (200, 300, 900, 300, 1000, 1400):
            collector.after_frame(resting=False)
    assert sought == [900, 1400]
