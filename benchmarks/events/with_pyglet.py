"""pyglet: an EventDispatcher, which takes one handler of an event on each level of its stack."""

from pyglet.event import EventDispatcher

from benchmarks.events import workloads


class Dispatcher(EventDispatcher):
    pass


class Emit(workloads.Emit):
    def connect(self, listeners: list[workloads.Listener]) -> workloads.Emitter:
        Dispatcher.register_event_type(workloads.EVENT)
        dispatcher = Dispatcher()
        for listener in listeners:
            dispatcher.push_handlers(**{workloads.EVENT: listener})
        return dispatcher.dispatch_event
