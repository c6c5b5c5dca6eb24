"""`engine.flows`: the stages of an application, within the one scene."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, cast

from coir.core.errors import BadValueError
from coir.core.lifetime import Bond, Finalizer, Handle, set_suspended
from coir.core.system import Engine, System
from coir.logic.running_transition import RunningTransition
from coir.logic.states import State, StateMachine, Target
from coir.logic.transitions import FlowView, Transition
from coir.scene.nodes.node import Node

if TYPE_CHECKING:
    from coir.db.groups import AssetGroup
    from coir.gui import IWindow

_CUT = Transition()


@dataclass(frozen=True, slots=True)
class FlowChanged:
    """The names of the flows on top, before and after. An empty stack has the name ""."""

    old: str
    new: str


class Flow(State):
    """A state with a part of the scene, the windows that open while it is on top, and its assets."""

    assets: Sequence[str] = ()
    """Files, folders and patterns. They load in the background before `enter`, and stay until it ends."""
    loading: str | None = None
    """A window to show while `assets` load, with `status` to bind to. With none, the last flow shows."""
    see_through = False
    """Whether the flow that it is pushed over stays visible."""
    transition: Transition = _CUT
    """Plays when the flow enters, and backwards when it is popped."""

    machine: FlowSystem
    scene: Node
    """The parent for its nodes."""
    resources: AssetGroup | None = None
    _bond: Bond
    _loader: Handle | None = None


class FlowSystem(System, StateMachine):
    """`run`, `replace`, `push`, `pop` and `when` take a `transition=` in place of the flow's own."""

    _base: ClassVar[type[State]] = Flow
    name = "flows"
    requires = ("variables", "scene", "db")

    def __init__(self, engine: Engine) -> None:
        StateMachine.__init__(self, engine)
        self._running_transition: RunningTransition | None = None
        self._outgoing: list[Flow] = []
        """The flows whose nodes and windows must outlast them, until the transition ends."""

    def replace(self, flow: Target, /, **args: Any) -> Any:
        """Replaces the top flow. Returns the new one."""
        return self.go(flow, **args)

    def pop(self, result: Any = None, *, transition: Transition | None = None) -> None:
        self._request_pop(partial(self._pop, result, transition and _checked(transition)))

    @property
    def in_transition(self) -> bool:
        return self._running_transition is not None

    def stop(self) -> None:
        self.cancel()

    def stats(self) -> dict[str, object]:
        return {"stack": [flow.name for flow in self._stack]}

    def _make(self, target: Target, args: dict[str, Any]) -> State:
        flow: Any = super()._make(target, args)
        flow.transition = _checked(args.pop("transition", None) or flow.transition)
        return cast(State, flow)

    def _switch(self, state: Any, args: dict[str, Any], leaving: int) -> None:
        waits = bool(state.assets) and not state.loading
        self._apply_change(partial(super()._switch, state, args, leaving), state.transition, waits=waits)

    def _pop(self, result: object, transition: Transition | None = None) -> None:
        if self._stack:
            change = partial(super()._pop, result)
            self._apply_change(change, transition or self.current.transition, backwards=transition is None)

    def _apply_change(
        self,
        change: Callable[[], None],
        transition: Transition,
        *,
        waits: bool = False,
        backwards: bool = False,
    ) -> None:
        """Changes the stack now, and starts the transition. With `waits`, that plays once assets load."""
        if self._running_transition is not None:
            self._errors.call(self._running_transition.cancel)
        before, was_on_top = self._shown(), self._top_name()
        self._outgoing = before if waits or transition.seconds else []
        change()
        if not self._alive:
            return
        after, self._outgoing = self._shown(), []
        old = [flow for flow in before if not _among(flow, after)]
        new = [flow for flow in after if not _among(flow, before)]
        self._update_visibility()
        if waits or transition.seconds:
            loader = self.current._loader if waits else None
            self._running_transition = running = RunningTransition(
                self.engine,
                self.engine.stage,
                transition,
                lambda: (self._view_of(old), self._view_of(new)),
                lambda: not (loader and loader.alive),
                backwards=backwards,
                max_dt=lambda: self.engine.variables["app.max_dt"],
                owner=self,
            )
            Finalizer(partial(self._finish_transition, old), running)
            self._errors.call(running.advance)
        self._errors.call(self.engine.events.emit, FlowChanged(was_on_top, self._top_name()))

    def _finish_transition(self, old: list[Flow]) -> None:
        self._running_transition = None
        self._view_of(old).place(opacity=0)
        self._update_visibility()
        with self._ignoring_pops():
            for flow in old:
                if not flow.alive:
                    flow.scene.destroy()

    def _cover(self, state: State) -> None:
        if "input" in self.engine.systems:  # A covered flow would miss the release of a finger or key.
            self._errors.call(self.engine.input.cancel_held)
        super()._cover(state)

    def _enter(self, state: Any, args: dict[str, Any]) -> None:
        state.scene = Node(parent=self.engine.scene, name=state.name)
        state._bond = Bond(state.scene, state.scene.destroy, state)
        if state.assets:
            state._loader = self._errors.call(self.engine.start_task, self._load(state, args), owner=state)
        else:
            super()._enter(state, args)

    async def _load(self, flow: Flow, args: dict[str, Any]) -> None:
        flow.resources = group = self.engine.db.load(flow.assets, owner=flow.scene)
        window: Any = None
        if flow.loading:
            window = self._errors.call(lambda: self.engine.gui.open(str(flow.loading), status=group.status))
        try:
            await group
            self._request(partial(super()._enter, flow, args))
        finally:
            if window is not None and flow.alive:
                window.close()

    def _end(self, state: Any) -> None:
        if _among(state, self._outgoing) and state.scene.alive:
            self._errors.call(set_suspended, state.scene, True)
            for window in self._windows(state):
                self._errors.call(setattr, window, "owner", state.scene)
            state._bond.undo()
        else:
            self._view_of([state]).place(opacity=0)  # A window that is hidden closes at once.
        super()._end(state)

    def _top_name(self) -> str:
        return self._stack[-1].name if self._stack else ""

    def _shown(self) -> list[Flow]:
        """The topmost flow that is not `see_through`, and the flows above it."""
        flows = self.stack
        lowest = max((place for place, flow in enumerate(flows) if not flow.see_through), default=0)
        return flows[lowest:]

    def _update_visibility(self) -> None:
        shown = self._shown()
        for flow in self.stack:
            self._view_of([flow]).place(opacity=_among(flow, shown))

    def _view_of(self, flows: list[Flow]) -> FlowView:
        frames = [window.root.frame for flow in flows for window in self._windows(flow)]
        return FlowView([flow.scene for flow in flows if flow.scene.alive], frames)

    def _windows(self, flow: Flow) -> list[IWindow]:
        owner = flow if flow.alive else flow.scene
        return self.engine.gui.owned_by(owner) if "gui" in self.engine.systems else []


def _among(flow: Flow, flows: list[Flow]) -> bool:
    """Compares by identity, since two flows that are dataclasses can be equal."""
    return any(flow is other for other in flows)


def _checked(transition: object) -> Transition:
    if not isinstance(transition, Transition):
        raise BadValueError(f"{transition!r} is not a transition", "Give one such as FadeTransition(0.4).")
    return transition
