"""All that the hero can meet. In Tiled, a custom property such as `speed` sets the one of that name here."""

from coir import FLOAT, Component, Destroy, FadeOut, MoveBy, Property, ScaleTo, TileMap

from .hero import Hero


class Thing(Component):
    def meet(self, hero: Hero) -> None:
        """Called in each frame in which their boxes overlap."""


class Coin(Thing):
    def awake(self) -> None:
        rise = MoveBy((0, 14), 0.7, ease="in_out_sine")
        self.node.run((rise + rise.reversed()).forever())

    def meet(self, hero: Hero) -> None:
        self.engine.events.emit("coin.taken")
        self.node.run((MoveBy((0, 90), 0.3, ease="out_quad") | FadeOut(0.3)) + Destroy())
        self.destroy()  # Only the component: its picture flies on.


class Spikes(Thing):
    def meet(self, hero: Hero) -> None:
        hero.hurt()


class Slime(Thing):
    speed = Property(FLOAT, 80, "Units a second, to the right.")
    reach = Property(FLOAT, 110, "How far it strays from where it starts.", minimum=0)

    def awake(self) -> None:
        self.map, self.home = self.node.ancestor(TileMap), self.node.x
        self.node.run((ScaleTo((1.1, 0.88), 0.3) + ScaleTo(1, 0.3)).forever())

    def update(self, dt: float) -> None:
        moved = self.map.walk(self.node, (self.speed * dt, -400 * dt))
        if moved.right or self.node.x > self.home + self.reach:
            self.speed = -abs(self.speed)
        elif moved.left or self.node.x < self.home - self.reach:
            self.speed = abs(self.speed)

    def meet(self, hero: Hero) -> None:
        if hero.rise < 0:
            hero.rise = hero.spring * 0.8
            self.engine.events.emit("slime.squashed")
            self.node.run(ScaleTo((1.6, 0), 0.2) + Destroy())
            self.destroy()
        else:
            hero.hurt()


class Flag(Thing):
    def meet(self, hero: Hero) -> None:
        self.engine.events.emit("flag.reached")
