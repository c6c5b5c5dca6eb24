"""Loads the assets of groups in the background.

Each asset has a task, which is a generator. The file reads that it yields run as jobs, and the rest of it
runs on the main loop, a little in each frame.
"""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from time import perf_counter
from typing import TYPE_CHECKING

from coir.core.lifetime import Owner
from coir.db.groups import AssetGroup, LoadTask
from coir.db.managers.base import Manager
from coir.platform.jobs import InlineJob, Job

if TYPE_CHECKING:
    from coir.db.edit import Edit

SECONDS_A_FRAME = 0.004
BYTES_A_FRAME = 4 << 20


@dataclass(frozen=True, slots=True)
class LoadDue:
    """A group can begin, or a job of one of its tasks has ended."""

    ticket: int


class Loader(Manager):
    def start(self) -> None:
        self.groups: dict[AssetGroup, None] = {}
        # A plain dict gets slow when its first item is removed again and again.
        self._ready: OrderedDict[LoadTask, AssetGroup] = OrderedDict()
        self._waiting: dict[LoadTask, Job] = {}
        self._running: list[LoadTask] = []
        self._tickets: dict[int, tuple[AssetGroup, LoadTask | None]] = {}
        self._numbers = count()
        self._queue = self.db.jobs.open_queue("loader", self.db.inbox)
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
            uploaded += self._advance(*next(iter(self._ready.items())), at_once=False)
            if self.db.inbox.ask("load.late", bool, lambda: perf_counter() > deadline):
                break

    def finish(self, group: AssetGroup) -> None:
        for task in list(group._tasks):
            while task in group._tasks and task not in self._running:
                self._advance(task, group, at_once=True)
        group._conclude()

    def forget(self, group: AssetGroup) -> None:
        del self.groups[group]
        for task in group._tasks:
            self._withdraw(task)
            if task not in self._running:
                task.close()
        group._tasks.clear()

    def reload(self, edit: Edit) -> None:
        """Restarts the tasks under way. What they have read may be outdated, and no manager holds it yet."""
        for group in list(self.groups):
            for task in list(group._tasks):
                if task not in self._running and self._withdraw(task):
                    self._ready[group._renewed(task)] = group

    def cancel_all(self) -> None:
        """Is called before any manager stops, since a job may be running one of its methods."""
        while self.groups:
            next(reversed(self.groups)).cancel()
        self._listeners.cancel_owned()
        self._queue.close()

    def stats(self) -> dict[str, int]:
        waiting = sum(len(group._tasks) for group in self.groups)
        references = sum(len(group._held) for group in self.groups)
        return {"items": len(self.groups), "references": references, "bytes": 0, "waiting": waiting}

    def _withdraw(self, task: LoadTask) -> bool:
        """Takes the task out of the queues, and returns whether it was under way."""
        if job := self._waiting.pop(task, None):
            job.cancel()
        return self._ready.pop(task, None) is not None or job is not None

    def _due(self, group: AssetGroup, task: LoadTask | None = None) -> LoadDue:
        self._tickets[ticket := next(self._numbers)] = group, task
        return LoadDue(ticket)

    def _wake(self, due: LoadDue) -> None:
        if due.ticket not in self._tickets:  # A replay of a game that has changed since.
            return
        group, task = self._tickets.pop(due.ticket)
        if task is not None:
            if task in group._tasks:
                self._ready[task] = group
        elif self.db.repeatable or not group._tasks:
            self.finish(group)
        else:
            self._ready |= dict.fromkeys(group._tasks, group)

    def _advance(self, task: LoadTask, group: AssetGroup, *, at_once: bool) -> int:
        """Takes one step of a task, and returns the bytes that it uploaded. `at_once` bypasses the queue."""
        job, ended, error = self._waiting.pop(task, None), False, None
        self._running.append(task)
        try:
            step = _resume(task, job)
        except StopIteration:
            ended = True
        except Exception as raised:
            ended, error = True, raised
        finally:
            self._running.pop()
        if not group.alive:  # The step itself cancelled it.
            task.close()
            group._let_go()
        elif ended:
            self._ready.pop(task, None)
            try:
                group._ended(task, error)
            finally:  # A watcher of its status may fail.
                group._conclude()
        elif isinstance(step, int):
            return step
        else:
            self._ready.pop(task, None)
            if at_once:
                self._waiting[task] = InlineJob(step)
            else:
                due = self._due(group, task)
                self._waiting[task] = self._queue.submit(step, lambda _: due)
        return 0


def _resume(task: LoadTask, job: Job | None) -> Callable[[], object] | int:
    """Runs the generator to its next `yield`, handing it the result or the exception of its last job."""
    try:
        result = None if job is None else job.result()
    except Exception as error:
        return task.throw(error)
    return task.send(result)
