"""Runs the jobs of asset groups: files on a worker, and the rest a little in each frame."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from time import perf_counter
from typing import TYPE_CHECKING

from coir.core.lifetime import Owner
from coir.db.groups import AssetGroup, Job
from coir.db.managers.base import Manager
from coir.platform import jobs

if TYPE_CHECKING:
    from coir.db.edit import Edit

SECONDS_A_FRAME = 0.004
BYTES_A_FRAME = 4 << 20


@dataclass(frozen=True, slots=True)
class LoadDue:
    """A group can begin, or a worker is done with one of its jobs."""

    ticket: int


class Loader(Manager):
    def start(self) -> None:
        self.groups: dict[AssetGroup, None] = {}
        self._ready: OrderedDict[Job, AssetGroup] = OrderedDict()  # A dict is slow to give up its first.
        self._waiting: dict[Job, jobs.Job] = {}
        self._running: list[Job] = []
        self._tickets: dict[int, tuple[AssetGroup, Job | None]] = {}
        self._numbers = count()
        self._worker = self.db.jobs.open_queue("loader", self.db.inbox)
        self._listeners = Owner()
        self.db.inbox.register(LoadDue)
        self.db.events.on(LoadDue, self._wake, owner=self._listeners)

    def begin(self, names: tuple[str, ...], owner: Owner | None) -> AssetGroup:
        group = AssetGroup(self, names, owner)
        self.db.inbox.put(self._due(group))
        return group

    def update(self, dt: float) -> None:
        deadline, uploaded = perf_counter() + SECONDS_A_FRAME, 0
        while self._ready and uploaded < BYTES_A_FRAME:
            uploaded += self._advance(*next(iter(self._ready.items())), here=False)
            if self.db.inbox.ask("load.late", bool, lambda: perf_counter() > deadline):
                break

    def finish(self, group: AssetGroup) -> None:
        for job in list(group._jobs):
            while job in group._jobs and job not in self._running:
                self._advance(job, group, here=True)
        group._conclude()

    def forget(self, group: AssetGroup) -> None:
        del self.groups[group]
        for job in group._jobs:
            self._withdraw(job)
            if job not in self._running:
                job.close()
        group._jobs.clear()

    def reload(self, edit: Edit) -> None:
        """What a job has read so far may be outdated, and is not yet where a manager would renew it."""
        for group in list(self.groups):
            for job in list(group._jobs):
                if job not in self._running and self._withdraw(job):
                    self._ready[group._renewed(job)] = group

    def cancel_all(self) -> None:
        """Comes before any manager stops, since the worker may be inside one."""
        while self.groups:
            next(reversed(self.groups)).cancel()
        self._listeners.cancel_owned()
        self._worker.close()

    def stats(self) -> dict[str, int]:
        waiting = sum(len(group._jobs) for group in self.groups)
        references = sum(len(group._held) for group in self.groups)
        return {"items": len(self.groups), "references": references, "bytes": 0, "waiting": waiting}

    def _withdraw(self, job: Job) -> bool:
        """Returns whether it was under way."""
        if work := self._waiting.pop(job, None):
            work.cancel()
        return self._ready.pop(job, None) is not None or work is not None

    def _due(self, group: AssetGroup, job: Job | None = None) -> LoadDue:
        self._tickets[ticket := next(self._numbers)] = group, job
        return LoadDue(ticket)

    def _wake(self, due: LoadDue) -> None:
        if due.ticket not in self._tickets:  # A replay of a game that has changed since.
            return
        group, job = self._tickets.pop(due.ticket)
        if job is not None:
            if job in group._jobs:
                self._ready[job] = group
        elif self.db.repeatable or not group._jobs:
            self.finish(group)
        else:
            self._ready |= dict.fromkeys(group._jobs, group)

    def _advance(self, job: Job, group: AssetGroup, *, here: bool) -> int:
        """Takes one step of a job. Returns the bytes that it uploaded."""
        work, ended, error = self._waiting.pop(job, None), False, None
        self._running.append(job)
        try:
            step = _resume(job, work)
        except StopIteration:
            ended = True
        except Exception as raised:
            ended, error = True, raised
        finally:
            self._running.pop()
        if not group.alive:  # The step itself cancelled it.
            job.close()
            group._let_go()
        elif ended:
            self._ready.pop(job, None)
            try:
                group._ended(job, error)
            finally:  # A watcher of its status may fail.
                group._conclude()
        elif isinstance(step, int):
            return step
        else:
            self._ready.pop(job, None)
            if here:
                self._waiting[job] = jobs.InlineJob(step)
            else:
                due = self._due(group, job)
                self._waiting[job] = self._worker.submit(step, lambda _: due)
        return 0


def _resume(job: Job, work: jobs.Job | None) -> Callable[[], object] | int:
    """Runs the generator to its next `yield`, handing it the result or the exception of its last work."""
    try:
        result = None if work is None else work.result()
    except Exception as error:
        return job.throw(error)
    return job.send(result)
