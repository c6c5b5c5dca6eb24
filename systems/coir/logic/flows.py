"""`engine.flows`: the stages of an application, within the one scene."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, cast

from coir.core.errors import BadValueError
from coir.core.lifetime import Bond, Finalizer, Handle
from coir.core.system import System
from coir.logic.running_transition import RunningTransition
from coir.logic.states import State, StateMachine, Target
from coir.logic.transitions import FlowView, Transition
from coir.scene.nodes.node import Node

if TYPE_CHECKING:
    from coir.db.groups import AssetGroup
    from coir.engine.engine import EngineSystem
    from coir.gui.windows.window import IWindow

_CUT = Transition()


@dataclass(frozen=True, slots=True)
class FlowChanged:
    """The names of the flows on top, before and after. An empty stack has the name ""."""

    old: str
    new: str


class Flow(State):
    """A state with a part of the scene, the windows that open while it is on top, and its assets."""

    assets: Sequence[str] = ()
    """Files, folders and patterns. They load in the background before `enter`, and are held to its end."""
    loading: str | None = None
    """A window that is open meanwhile, with `status` to bind to. With none, the last flow stays in sight."""
    see_through = False
    """Whether the flow that it is pushed over stays in sight."""
    transition: Transition = _CUT
    """How it comes, and backwards how it is popped."""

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

    def __init__(self, engine: EngineSystem) -> None:
        StateMachine.__init__(self, engine)
        self._passage: RunningTransition | None = None
        self._lingering: list[Flow] = []
        """Those whose nodes and windows outlast them, to be seen out by the transition."""

    def replace(self, flow: Target, /, **args: Any) -> Any:
        """Takes the place of the top flow. Returns the new one."""
        return self.go(flow, **args)

    def pop(self, result: Any = None, *, transition: Transition | None = None) -> None:
        self._request_pop(partial(self._pop, result, transition and _checked(transition)))

    @property
    def in_transition(self) -> bool:
        return self._passage is not None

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
        self._pass(partial(super()._switch, state, args, leaving), state.transition, waits=waits)

    def _pop(self, result: object, transition: Transition | None = None) -> None:
        if self._stack:
            change = partial(super()._pop, result)
            self._pass(change, transition or self.current.transition, backwards=transition is None)

    def _pass(
        self,
        change: Callable[[], None],
        transition: Transition,
        *,
        waits: bool = False,
        backwards: bool = False,
    ) -> None:
        """Makes the change now. Only the picture takes time to follow it."""
        if self._passage is not None:
            self._guard(self._passage.cancel)
        before, was_on_top = self._shown(), self._top_name()
        self._lingering = before if waits or transition.seconds else []
        change()
        if not self._alive:
            return
        after, self._lingering = self._shown(), []
        old = [flow for flow in before if not _among(flow, after)]
        new = [flow for flow in after if not _among(flow, before)]
        self._arrange()
        if waits or transition.seconds:
            loader = self.current._loader if waits else None
            self._passage = passage = RunningTransition(
                self.engine,
                transition,
                lambda: (self._picture(old), self._picture(new)),
                lambda: not (loader and loader.alive),
                backwards=backwards,
                owner=self,
            )
            Finalizer(partial(self._arrive, old), passage)
            self._guard(passage.advance)
        self._guard(self.engine.events.emit, FlowChanged(was_on_top, self._top_name()))

    def _arrive(self, old: list[Flow]) -> None:
        self._passage = None
        self._picture(old).place(opacity=0)
        self._arrange()
        with self._seeing_out():
            for flow in old:
                if not flow.alive:
                    flow.scene.destroy()

    def _cover(self, state: State) -> None:
        if "input" in self.engine.systems:  # It would never hear that a finger or key was lifted.
            self._guard(self.engine.input.cancel_held)
        super()._cover(state)

    def _enter(self, state: Any, args: dict[str, Any]) -> None:
        state.scene = Node(parent=self.engine.scene, name=state.name)
        state._bond = Bond(state.scene, state.scene.destroy, state)
        if state.assets:
            state._loader = self._guard(partial(self.engine.start_task, self._load(state, args), owner=state))
        else:
            super()._enter(state, args)

    async def _load(self, flow: Flow, args: dict[str, Any]) -> None:
        flow.resources = group = self.engine.db.load(flow.assets, owner=flow.scene)
        window: Any = None
        if flow.loading:
            window = self._guard(lambda: self.engine.gui.open(str(flow.loading), status=group.status))
        try:
            await group
            self._request(partial(super()._enter, flow, args))
        finally:
            if window is not None and flow.alive:
                window.close()

    def _end(self, state: Any) -> None:
        if _among(state, self._lingering) and state.scene.alive:
            self._guard(state.scene._suspend, True)
            for window in self._windows(state):
                self._guard(setattr, window, "owner", state.scene)
            state._bond.undo()
        else:
            self._picture([state]).place(opacity=0)  # A window that is out of sight closes at once.
        super()._end(state)

    def _top_name(self) -> str:
        return self._stack[-1].name if self._stack else ""

    def _shown(self) -> list[Flow]:
        """The topmost flow that cannot be seen through, and those above it."""
        flows = self.stack
        lowest = max((place for place, flow in enumerate(flows) if not flow.see_through), default=0)
        return flows[lowest:]

    def _arrange(self) -> None:
        shown = self._shown()
        for flow in self.stack:
            self._picture([flow]).place(opacity=_among(flow, shown))

    def _picture(self, flows: list[Flow]) -> FlowView:
        frames = [window.root.frame for flow in flows for window in self._windows(flow)]
        return FlowView([flow.scene for flow in flows if flow.scene.alive], frames)

    def _windows(self, flow: Flow) -> list[IWindow]:
        keeper = flow if flow.alive else flow.scene
        return self.engine.gui.owned_by(keeper) if "gui" in self.engine.systems else []


def _among(flow: Flow, flows: list[Flow]) -> bool:
    """Two flows that are dataclasses may well be equal."""
    return any(flow is other for other in flows)


def _checked(transition: object) -> Transition:
    if not isinstance(transition, Transition):
        raise BadValueError(f"{transition!r} is not a transition", "Give one such as FadeTransition(0.4).")
    return transition
