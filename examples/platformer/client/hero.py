"""Running and jumping. Keys, a gamepad and the buttons on screen all arrive as the same actions."""

from coir import FLOAT, Blink, Component, Property, TileMap

GRAVITY = 2600
GRACE = 0.1
"""Seconds by which a jump may come before the landing, or after the ledge."""


class Hero(Component):
    speed = Property(FLOAT, 380, "Units a second.", minimum=0)
    spring = Property(FLOAT, 1120, "The speed at which a jump begins.", minimum=0)

    def awake(self) -> None:
        self.map, self.look = self.node.ancestor(TileMap), self.node.find("look")
        self.home = self.node.position
        self.rise = self.since_ground = 0.0
        self.since_press = GRACE

    def update(self, dt: float) -> None:
        player, node = self.engine.input, self.node
        self.since_press = 0 if player.pressed("jump") else self.since_press + dt
        if max(self.since_press, self.since_ground) < GRACE:
            self.rise, self.since_press, self.since_ground = self.spring, GRACE, GRACE
        cut_short = self.rise > 0 and not player.held("jump")
        self.rise -= GRAVITY * (2.5 if cut_short else 1) * dt

        way = player.axis("left", "right")
        moved = self.map.walk(node, (way * self.speed * dt, self.rise * dt))
        node.x = min(max(node.x, node.width), self.map.width - node.width)
        self.since_ground = 0 if moved.bottom else self.since_ground + dt
        if moved.bottom or moved.top:
            self.rise = 0
        if node.y < -200:
            self.hurt()

        step = 1 + int(node.x / 40) % 2 if way else 0
        self.look.image = f"art/fox{step if moved.bottom else 1}.png"
        self.look.flip_x = way < 0 if way else self.look.flip_x

    def hurt(self) -> None:
        self.node.position, self.rise = self.home, 0
        self.look.run(Blink(5, 1))
        self.engine.events.emit("hero.hurt")
