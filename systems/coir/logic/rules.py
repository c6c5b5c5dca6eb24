"""The rules of `StateMachine.when`, which change state on an event or when a condition becomes true."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from coir.core.awaiting import refuse_async
from coir.core.errors import BadValueError
from coir.core.lifetime import Finalizer, Handle
from coir.logic.scheduler import Scheduler
from coir.scene.nodes.node import Node

if TYPE_CHECKING:
    from coir.logic.states import State, StateMachine

Source = str | type | tuple[str | type, ...] | list[str | type]


class Rule(NamedTuple):
    sources: tuple[str | type, ...]
    target: str | type | None
    guard: Callable[[Any], object] | None
    change: Callable[[Any], object]

    def applies_in(self, state: State) -> bool:
        if self.sources:
            return any(_is(state, source) for source in self.sources)
        return self.target is None or not _is(state, self.target)


class Rules:
    """The rules for one event share one listener, so an event never moves a machine twice."""

    def __init__(self, machine: StateMachine, scheduler: Scheduler) -> None:
        self._machine, self._scheduler = machine, scheduler
        self._tables: dict[object, dict[Handle, tuple[Rule, Callable[[], object] | None]]] = {}
        """Each event's rules, oldest first. The rules with a condition are under None."""

    def add(self, trigger: str | type | Callable[[], object], rule: Rule, everywhere: bool) -> Handle:
        if not (isinstance(trigger, str) or callable(trigger)):
            raise BadValueError(f"{trigger!r} is not a trigger", "Give an event, or a function to ask.")
        if not (rule.guard is None or callable(rule.guard)):
            raise BadValueError(f"{rule.guard!r} is not a guard", "Pass the function without calling it.")
        for function in trigger, rule.guard:
            refuse_async(function)
        machine, scheduler = self._machine, self._scheduler
        listen: Callable[..., Handle]
        if not isinstance(trigger, str | type):
            key, condition, listen = None, trigger, scheduler.on_update
        elif isinstance(machine.owner, Node) and not everywhere:
            key, condition, listen = (trigger, False), None, partial(machine.owner.on, trigger)
        else:
            key, condition, listen = (trigger, True), None, partial(scheduler.events.on, trigger)
        if key not in self._tables:
            self._tables[key] = {}
            listen(partial(self._on_trigger, key), owner=machine)
        table, handle = self._tables[key], Handle(machine)
        table[handle] = rule, condition
        Finalizer(partial(table.pop, handle), handle)
        return handle

    def _on_trigger(self, key: object, payload: object) -> None:
        machine = self._machine
        if machine._changing:
            machine._deferred_events.append(partial(self._apply, key, payload))
        else:
            self._apply(key, payload)

    def _apply(self, key: object, payload: object) -> None:
        if (state := self._machine.current) is None:
            return
        timed = self._scheduler.events.timed
        for handle, (rule, condition) in list(self._tables[key].items()):
            if not (handle.alive and rule.applies_in(state)):
                continue
            if condition is not None and not timed(condition, "rule")():
                continue
            given = payload if condition is None else None
            if rule.guard is None or timed(rule.guard, "rule")(given):
                if self._machine.current is state:  # Its guard may have moved the machine.
                    rule.change(given)
                return


def _is(state: State, named: str | type) -> bool:
    return state.name == named if isinstance(named, str) else isinstance(state, named)
