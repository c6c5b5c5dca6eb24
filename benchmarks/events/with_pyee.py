"""pyee: the plain, synchronous emitter."""

from pyee import EventEmitter

from benchmarks.events import workloads


class Emit(workloads.Emit):
    def connect(self, listeners: list[workloads.Listener]) -> workloads.Emitter:
        emitter = EventEmitter()
        for listener in listeners:
            emitter.on(workloads.EVENT, listener)
        return emitter.emit
