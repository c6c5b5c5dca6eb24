"""pygame-ce: sprites in a Group, converted surfaces, rotations made ahead, and one `fblits` call."""

import pygame

from benchmarks.sprites import script, workloads


class TunedSprite(pygame.sprite.Sprite):
    image = rect = None  # Plain attributes, in place of the base class's slower properties.


class Still(workloads.Scene):
    sprite_class: type[pygame.sprite.Sprite] = TunedSprite

    def open(self) -> None:
        self.screen = pygame.display.set_mode((script.WIDTH, script.HEIGHT))
        # y points down here. `pixels` reads the rows as they are, so the scene is held upside down.
        self.image = pygame.transform.flip(pygame.image.load(workloads.IMAGE).convert_alpha(), False, True)
        self.group = pygame.sprite.Group()

    def make(self, x: float, y: float) -> pygame.sprite.Sprite:
        sprite = self.sprite_class(self.group)
        sprite.image, sprite.rect = self.image, self.image.get_frect(center=(x, y))
        return sprite

    def destroy(self, oldest: list[pygame.sprite.Sprite]) -> None:
        for sprite in oldest:
            sprite.kill()

    def frame(self) -> None:
        self.screen.fill("black")
        self.screen.fblits([(sprite.image, sprite.rect) for sprite in self.group])

    def pixels(self) -> bytes:
        return pygame.image.tobytes(self.screen, "RGB")


class Animated(Still, workloads.Animated):
    def start(self) -> None:
        super().start()
        turned = (pygame.transform.rotate(self.image, degrees) for degrees in range(360))
        self.turned = [(image, image.width / 2, image.height / 2) for image in turned]

    def update(self) -> None:
        time, turned = self.time, self.turned
        for sprite, x, y, vx, vy, spin in self.drifting:
            sprite.image, half_width, half_height = turned[int(spin * time) % 360]
            sprite.rect.topleft = x + vx * time - half_width, y + vy * time - half_height


class Chained(Still, workloads.Chained):
    def update(self) -> None:
        for sprite, x, y in script.shuttled(self.shuttling, self.time):
            sprite.rect.center = x, y


class ReadThenSet(Still, workloads.ReadThenSet):
    def update(self) -> None:
        nudge = script.NUDGE
        for sprite in self.sprites:
            rect = sprite.rect
            x, y = rect.center
            rect.center = x + nudge, y


class ReadThenSetStockSprites(ReadThenSet):
    sprite_class = pygame.sprite.Sprite


class Churn(Still, workloads.Churn):
    pass
