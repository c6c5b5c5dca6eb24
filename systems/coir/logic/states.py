"""The state machine that flows and characters share."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from inspect import iscoroutine, signature
from typing import Any, ClassVar

from coir.core.awaiting import Awaited, refuse_async
from coir.core.errors import BadValueError, RunawayError
from coir.core.factory import Factory
from coir.core.faults import DeferredFaults
from coir.core.lifetime import Handle, Owner, OwnerBase, end_owner, owned_by, set_suspended, tie
from coir.core.system import Engine, snake_case
from coir.logic.rules import Rule, Rules, Source

MAX_DEPTH = 64
MAX_CHAIN = 100
"""How many changes can follow in a row, each requested by a hook of the one before."""


class State(Awaited, OwnerBase):
    """Each entry makes a new instance. Every hook is optional. `enter` and `resume` can be async.

    What it owns (`owner=self`) is suspended while another state covers it, and ends when it leaves.
    """

    name = ""
    engine: Engine
    machine: StateMachine
    trigger: Any = None
    """The payload of the event that led here."""
    result: Any = None
    """What `pop` was given. Awaiting the state gives it too."""
    _entered = False

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for hook in cls.update, cls.pause, cls.exit:
            refuse_async(hook)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}{'' if self._alive else ', ended'}>"

    def enter(self, *args: Any, **kwargs: Any) -> Any:
        """Runs as the state starts, with the keywords of the call or rule that led here."""

    def update(self, dt: float) -> None:
        """Runs each frame while it is on top, unless the game is paused."""

    def pause(self) -> Any:
        """Runs just before another state is pushed over it."""

    def resume(self, result: Any) -> Any:
        """Runs when it is on top again. `result` is what `pop` was given."""

    def exit(self) -> Any:
        """Runs as it leaves, while all that it owns is still there."""

    def _outcome(self) -> Any:
        return self.result


Target = str | type[State]


class StateMachine(Handle):
    """A stack of states, of which the top one runs. A change that a hook requests is queued."""

    _base: ClassVar[type[State]] = State

    def __init__(self, engine: Engine, *, owner: Owner | None = None) -> None:
        self.engine = engine
        self.owner = owner
        """For a character's machine, its node."""
        self.states: Factory[State] = Factory(self._base.__name__.lower(), base=self._base)
        self._names: dict[object, str] = {}
        self._stack: list[State] = []
        self._queue: deque[Callable[[], object]] = deque()
        self._deferred_events: deque[Callable[[], object]] = deque()
        """Events that came during a change. The rules get them when the queue is empty."""
        self._pending_states: list[State] = []
        """States whose change is queued. If it is dropped they must still end, since tasks may await them."""
        self._changing = self._ignores_pops = False
        self._errors = DeferredFaults(engine.faults, "changing state")
        super().__init__(engine.lifetime)
        self._rules = Rules(self, engine)
        if owner is not None:
            tie(self, owner)

    @property
    def current(self) -> Any:
        """The state on top, or None."""
        return self._stack[-1] if self._stack else None

    @property
    def stack(self) -> list[Any]:
        """A copy, bottom first."""
        return list(self._stack)

    def add(self, name: str, state: Callable[[], State] | str | None = None) -> None:
        """Names a class, or a "module:Class". With neither, the state is just a name."""
        self.states.register(name, state or self._base)
        self._names.setdefault(state, name)

    def when(
        self,
        trigger: str | type | Callable[[], object],
        /,
        *,
        to: Target | None = None,
        push: Target | None = None,
        pop: bool = False,
        source: Source = (),
        guard: Callable[[Any], object] | None = None,
        everywhere: bool = False,
        **args: Any,
    ) -> Handle:
        """Changes state on an event, or in a frame in which `trigger()` is true. The oldest match wins.

        The rule applies in the `source` states, or else in all but its target, if `guard(payload)` is true.
        A machine that a node owns hears that node's events, and the engine's with `everywhere`.
        """
        target = to or push
        if sum(map(bool, (to, push, pop))) != 1:
            raise BadValueError("A rule needs one thing to do", "Give one of to=, push= and pop=True.")
        sources = source if isinstance(source, tuple | list) else (source,)
        for state in sources:
            self._name_of(state)
        if target:
            self._name_of(target)
        if pop and (extra := sorted(args.keys() - signature(self.pop).parameters.keys())):
            raise BadValueError(
                f"A rule that pops enters nothing, so it has no use for {extra[0]!r}", "Leave it out."
            )

        def change(payload: object) -> None:
            if target is None:
                self.pop(payload, **args)
            else:
                self._change(target, args, 1 if to else 0, payload)

        return self._rules.add(trigger, Rule(tuple(sources), target, guard, change), everywhere)

    def go(self, state: Target, /, **args: Any) -> Any:
        """Replaces the top state. Returns the new one."""
        return self._change(state, args, 1)

    def run(self, state: Target, /, **args: Any) -> Any:
        """Replaces the whole stack. Returns the new state."""
        return self._change(state, args, MAX_DEPTH)

    def push(self, state: Target, /, **args: Any) -> Any:
        """Covers the top state until the new one is popped."""
        return self._change(state, args, 0)

    def pop(self, result: Any = None) -> None:
        """Ends the top state, if there is one, and resumes the one below."""
        self._request_pop(partial(self._pop, result))

    # The steps of a change

    def _name_of(self, state: Target) -> str:
        if isinstance(state, str):
            return self.states.known(state)
        if not (isinstance(state, type) and issubclass(state, self._base)):
            noun = self._base.__name__
            raise BadValueError(
                f"{state!r} is not a {noun.lower()}", f"Give a name, or a subclass of {noun}."
            )
        return self._names.get(state) or snake_case(state.__name__.removesuffix(self._base.__name__))

    def _change(self, target: Target, args: dict[str, Any], leaving: int, trigger: object = None) -> State:
        state = self._make(target, args := dict(args))
        state.engine, state.machine, state.trigger = self.engine, self, trigger
        self._pending_states.append(state)
        self._request(partial(self._switch, state, args, leaving))
        return state

    def _make(self, target: Target, args: dict[str, Any]) -> State:
        name = self._name_of(target)
        state = self.states.create(target) if isinstance(target, str) else target()
        state.name = name
        return state

    def _request(self, change: Callable[[], object]) -> None:
        """Queues a change and runs the queue. A fault is raised last, when the stack is consistent."""
        self._queue.append(change)
        if self._changing:
            return
        self._changing, made = True, 0
        self._errors.first = None  # One that an exception overtook must not be raised by a later change.
        try:
            while self._alive and (self._queue or self._deferred_events):
                if not self._queue:
                    self._errors.call(self._deferred_events.popleft())
                elif (made := made + 1) <= MAX_CHAIN:
                    self._queue.popleft()()
                else:
                    cause = f"{self.current!r} keeps changing state as it enters"
                    raise RunawayError(cause, "Break the cycle.")
        finally:
            self._finish_changes()
        self._errors.report()

    def _request_pop(self, pop: Callable[[], object]) -> None:
        """Ignored while a state leaves, or a window that pops its flow on closing would pop two flows."""
        if not self._ignores_pops:
            self._request(pop)

    @contextmanager
    def _ignoring_pops(self) -> Iterator[None]:
        before, self._ignores_pops = self._ignores_pops, True
        try:
            yield
        finally:
            self._ignores_pops = before

    def _finish_changes(self) -> None:
        """Drops the changes that are still queued, and empties the stack if the machine has ended."""
        while self._stack and not self._alive:
            self._leave()
        while self._pending_states:
            StateMachine._end(self, self._pending_states.pop())
        self._queue.clear()
        self._deferred_events.clear()
        self._changing = False

    def _switch(self, state: State, args: dict[str, Any], leaving: int) -> None:
        """`leaving` is how many states end first. With 0, the top one is covered."""
        if self._stack and not leaving:
            if len(self._stack) >= MAX_DEPTH:
                raise RunawayError(f"{state!r} would lie on {MAX_DEPTH} others", "Pop some first.")
            self._cover(self.current)
        for _ in range(min(leaving, len(self._stack))):
            self._leave()
        if self._alive:
            self._stack.append(self._pending_states.pop(0))
            if self.suspended:
                set_suspended(state, True)
            self._enter(state, args)

    def _pop(self, result: object) -> None:
        if self._stack:
            self.current.result = result
            self._leave()
        if self._stack and self._alive:
            self._errors.call(set_suspended, self.current, False)
            self._call(self.current, "resume", result)

    def _cover(self, state: State) -> None:
        self._call(state, "pause")
        self._errors.call(set_suspended, state, True)

    def _enter(self, state: State, args: dict[str, Any]) -> None:
        state._entered = True
        self._call(state, "enter", **args)
        if type(state).update is not State.update:
            self._errors.call(self.engine.on_update, state.update, owner=state)

    def _leave(self) -> None:
        state = self._stack[-1]
        with self._ignoring_pops():
            self._call(state, "exit")
            self._stack.pop()
            self._end(state)

    def _end(self, state: State) -> None:
        self._errors.call(end_owner, state)
        for handle in list(owned_by(state)):  # Any that a fault has left.
            self._errors.call(handle.cancel)

    def _call(self, state: State, hook: str, /, *args: object, **keywords: object) -> None:
        if state._entered:
            result = self._errors.call(
                self.engine.events.timed(getattr(state, hook), "state"), *args, **keywords
            )
            if iscoroutine(result):
                self._errors.call(self.engine.start_task, result, owner=state)

    def _dependants(self) -> list[Owner]:
        return [*self._owned(), *self._stack]

    def _release(self) -> None:
        """If one of its own hooks has ended the machine, the states leave after that hook returns."""
        if not self._changing:
            self._changing = True
            self._finish_changes()
