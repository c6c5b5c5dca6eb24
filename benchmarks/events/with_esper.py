"""esper: its module-level dispatcher."""

import esper

from benchmarks.events import workloads


class Emit(workloads.Emit):
    def connect(self, listeners: list[workloads.Listener]) -> workloads.Emitter:
        for listener in listeners:
            esper.set_handler(workloads.EVENT, listener)
        return esper.dispatch_event
