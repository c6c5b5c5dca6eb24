import pytest

from coir import FLOAT, Component, DivergenceError, Label, Node, Property
from tests.debugger.hand import Hand

OPTIONS = {"size": (1280, 720), "overrides": {"gui.keyboard": "never"}}


class Slime(Component):
    speed = Property(FLOAT, 80, "Units a second.")

    def update(self, dt):
        self.node.y += self.speed * dt


def main(engine):
    Node(parent=engine.scene)
    return Slime(Label("Hi", parent=engine.scene, name="greeting"))


@pytest.mark.parametrize("paused", [False, True])
def test_the_inspectors_edits_are_repeated_without_it(rig, paused):
    with rig.record(**OPTIONS) as engine:
        slime, hand = main(engine), Hand(engine)
        hand.open("Inspector")
        if paused:
            hand.tap(hand["pause"])
        hand.tap_row("tree", "Label  #greeting  Hi")
        for name, text in ("Slime.speed", "5"), ("position", "10, 20"), ("color", "tomato"), ("text", "/bye"):
            hand.tap_row("properties", name)
            hand.enter(text)
        if paused:
            hand.tap(hand["pause"])
        engine.run(5)
        position = slime.node.position
    with rig.replay(main, overrides={"systems.debugger": False}) as (_, slime):
        label = slime.node
        assert (slime.speed, label.position, label.color, label.text) == (5, position, (255, 99, 71), "/bye")


def test_a_divergence_after_a_console_command_names_the_console(rig):
    def listening(engine):
        engine.events.on("grow", lambda _: Node(parent=engine.scene))

    with rig.record(**OPTIONS) as engine:
        listening(engine)
        hand = Hand(engine)
        hand.open("Console")
        hand.enter("emit grow", into="prompt")
        engine.run(2)
    said = r"at frame (\d+) .*console was used in frame \1\."
    with pytest.raises(DivergenceError, match=said), rig.replay(listening):
        pass
