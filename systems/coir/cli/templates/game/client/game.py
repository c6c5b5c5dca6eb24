"""The rules: catch as many stars as you can before the time is up."""

from dataclasses import dataclass

from coir import (
    ActionPressed,
    Blink,
    Destroy,
    Group,
    Model,
    MoveBy,
    Particles,
    RotateBy,
    Sprite,
    System,
    TouchBegan,
    TouchMoved,
)

from .sky import HEIGHT, WIDTH, make_sky

ROUND_SECONDS = 30
STORM_SECONDS = 5
SPEED = 700
REACH = 105


@dataclass
class Round(Model):
    """A Model announces its changes, so the HUD follows it."""

    stars: int = 0
    length: float = ROUND_SECONDS
    time_left: float = ROUND_SECONDS


class Game(System):
    requires = ("input", "gui")

    def start(self) -> None:
        self.round: Round | None = None
        self.sky = make_sky(self.engine.scene)
        self.stars: Group[Sprite] = Group()
        self.storms: Group[Sprite] = Group()
        self.balloon = Sprite("art/balloon.png", parent=self.sky, position=(WIDTH / 2, 420), z=1)
        self.sparks = Particles(parent=self.sky, image="art/star.png", emitting=False, life=0.5, speed=320)
        self.goal = self.balloon.x
        rise = MoveBy((0, 18), 1.4, ease="in_out_sine")
        self.balloon.run((rise + rise.reversed()).forever())

        # What has `owner=self` ends when this system stops.
        engine, events = self.engine, self.engine.events
        engine.every(0.5, self.drop, owner=self)
        events.on(TouchBegan, self.steer, owner=self)
        events.on(TouchMoved, self.steer, owner=self)
        events.on(ActionPressed, self.act, owner=self)
        events.on("game.play", self.play, owner=self)
        events.on("game.finish", self.finish, owner=self)

    def stop(self) -> None:
        self.sky.destroy()

    def update(self, dt: float) -> None:
        if self.round is None:
            return
        self.fly(dt)
        for star in self.stars.within(self.balloon.position, REACH):
            self.round.stars += 1
            self.sparks.burst(12, star.position)
            star.destroy()
        for storm in self.storms.within(self.balloon.position, REACH):
            self.round.time_left -= STORM_SECONDS
            self.balloon.run(Blink(4, 0.6))
            storm.destroy()
        self.round.time_left -= dt
        if self.round.time_left <= 0:
            self.finish()

    def play(self, _: object = None) -> None:
        self.round = Round()
        self.engine.gui.open("hud", round=self.round)

    def finish(self, _: object = None) -> None:
        if self.round is None:
            return
        stars, self.round = self.round.stars, None
        self.stars.destroy_all()
        self.storms.destroy_all()
        self.engine.variables["account.best"] = max(self.engine.variables["account.best"], stars)
        self.engine.gui.close("hud")
        self.engine.gui.open("menu", stars=stars)

    def drop(self) -> None:
        if self.round is None:
            return
        chance = self.engine.random
        top = chance.uniform(80, WIDTH - 80), HEIGHT + 100
        fall = MoveBy((0, -HEIGHT - 200), chance.uniform(2.6, 3.6)) + Destroy()
        if self.engine.variables["features.storms"] and chance.random() < 0.25:
            storm = Sprite("art/storm.png", parent=self.sky, position=top)
            storm.run(fall)
            self.storms.add(storm)
        else:
            star = Sprite("art/star.png", parent=self.sky, position=top)
            star.run(fall | RotateBy(chance.uniform(-200, 200), 3.6))
            self.stars.add(star)

    def fly(self, dt: float) -> None:
        self.goal += self.engine.input.axis("left", "right") * SPEED * dt
        self.goal = min(max(self.goal, 80), WIDTH - 80)
        gap = self.goal - self.balloon.x
        self.balloon.x += gap * min(8 * dt, 1)
        self.balloon.rotation = gap / 16

    def steer(self, touch: TouchBegan | TouchMoved) -> None:
        self.goal = touch.position[0]

    def act(self, action: ActionPressed) -> None:
        if action.name == "back" and self.round:
            self.engine.gui.open("pause")
