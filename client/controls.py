"""Turns the player's input into walking and shooting."""

from coir import ActionPressed, Drag, DragEnded, System, Tap, Vector

from .game import Game

FULL_DRAG = 90
"""Design units of drag that mean full speed."""


class Controls(System):
    requires = (Game, "input")

    def start(self) -> None:
        self._game = self.engine.get(Game)
        self._drag: Vector = (0, 0)
        events = self.engine.events
        events.on(Tap, self._shoot, owner=self)
        events.on(Drag, self._steer, owner=self)
        events.on(DragEnded, self._let_go, owner=self)
        events.on(ActionPressed, self._act, owner=self)

    def update(self, dt: float) -> None:
        keys, tilt = self.engine.input, self.engine.input.tilt
        battle = self._game.battle
        battle.hero.heading = (
            keys.axis("left", "right") + self._drag[0] + battle.status.steering[0] + 2 * tilt.x,
            keys.axis("down", "up") + self._drag[1] + battle.status.steering[1] + 2 * tilt.y,
        )

    def _steer(self, drag: Drag) -> None:
        (x, y), (from_x, from_y) = drag.position, drag.start
        self._drag = (x - from_x) / FULL_DRAG, (y - from_y) / FULL_DRAG

    def _let_go(self, _: DragEnded) -> None:
        self._drag = 0, 0

    def _shoot(self, tap: Tap) -> None:
        battle = self._game.battle
        if battle.raging:
            battle.wand.shoot(battle.camera.screen_to_world(tap.position))

    def _act(self, action: ActionPressed) -> None:
        battle = self._game.battle
        if action.name == "back" and battle.raging:
            self.engine.gui.open("pause")
        elif action.name == "fire" and battle.raging:
            nearest = battle.horde.monsters.nearest(battle.hero.position)
            battle.wand.shoot(nearest.position if nearest else (battle.hero.x, battle.hero.y + 1))
