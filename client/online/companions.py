"""Other players, as ghosts in the clearing."""

from coir import Delay, Destroy, EngineSystem, FadeOut, Label, Link, MoveTo, Sprite

from ..messages import Seen

GLIDE, SILENCE = 0.12, 2


class Companions:
    """A ghost goes with its battle, or after some silence. The next word of it makes a new one."""

    def __init__(self, world: Link, engine: EngineSystem) -> None:
        self._flows = engine.flows
        self._ghosts: dict[str, Sprite] = {}
        world.on(Seen, self._move)

    def _move(self, seen: Seen) -> None:
        place = seen.x, seen.y
        self._ghosts = {name: ghost for name, ghost in self._ghosts.items() if ghost.alive}
        if seen.name not in self._ghosts:
            ghost = Sprite(
                "hero0", parent=self._flows.stack[0].camera, position=place, scale=0.8, name="companion"
            )
            Label(seen.name, parent=ghost, y=84, font_size=26, weight=700)
            self._ghosts[seen.name] = ghost
        ghost = self._ghosts[seen.name]
        ghost.stop_actions()
        ghost.opacity, ghost.z = 0.6, -seen.y
        ghost.run(MoveTo(place, GLIDE) + Delay(SILENCE) + FadeOut(0.5) + Destroy(), real_time=True)
