"""What tasks, rules, transitions and the object system need from the world that runs them."""

from collections.abc import Callable
from typing import Protocol

from coir.core.faults import Faults
from coir.core.lifetime import Handle, Owner
from coir.core.phases import Phase
from coir.events import EventSystem


class Scheduler(Protocol):
    """Calls callbacks on an event, after a delay or every frame, and takes their faults. A `World` is one."""

    events: EventSystem
    faults: Faults
    lifetime: Handle

    def after(
        self, delay: float, callback: Callable[[], object], *, owner: Owner, real_time: bool
    ) -> Handle: ...

    def on_update(
        self, callback: Callable[[float], object], *, owner: Owner, real_time: bool = False
    ) -> Handle: ...

    def on_phase(self, phase: Phase, callback: Callable[[float], object], *, owner: Owner) -> Handle: ...
