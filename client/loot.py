"""What monsters leave behind."""

from coir import Blink, Delay, Destroy, JumpBy, Node, Sprite, Vector

from .data import Item

SECONDS = 7


class Loot(Sprite):
    def __init__(self, item: Item, world: Node, position: Vector) -> None:
        super().__init__(item.image, parent=world, position=position, z=-position[1], name=item.id)
        self.item = item
        self.run(JumpBy((0, 0), 0.5, height=50) + Delay(SECONDS) + Blink(6, 1.5) + Destroy())
