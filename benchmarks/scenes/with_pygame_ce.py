"""pygame-ce: converted surfaces and one call to draw them, as in the sprite rows."""

from collections import defaultdict
from operator import attrgetter

import pygame

from benchmarks.scenes import workloads
from benchmarks.sprites import script
from benchmarks.sprites.with_pygame_ce import Still


class Trees(workloads.Trees, Still):
    def update(self) -> None:
        time = self.time
        for (body, x, y, vx, vy, _), parts in zip(self.drifting, self.parts, strict=True):
            body.rect.center = x, y = x + vx * time, y + vy * time
            for part, dx, dy in parts:
                part.rect.center = x + dx, y + dy


class DeepTrees(workloads.DeepTrees, Trees):
    pass


class Sorted(workloads.Sorted, Still):
    def make_image(self, color: tuple[int, int, int], added: bool) -> pygame.Surface:
        image = pygame.Surface((8, 8)).convert()
        image.fill(color)
        return image

    def make_from(self, image: pygame.Surface, added: bool, x: float, y: float) -> pygame.sprite.Sprite:
        self.image = image
        sprite = self.make(x, y)
        sprite.blit = image, sprite.rect, None, pygame.BLEND_RGB_ADD if added else 0
        return sprite

    def update(self) -> None:
        time = self.time
        for sprite, x, y, vx, vy, _ in self.drifting:
            sprite.rect.center = x + vx * time, y + vy * time
        self.sprites.sort(key=attrgetter("rect.y"), reverse=True)

    def frame(self) -> None:
        self.screen.fill("black")
        self.screen.blits([sprite.blit for sprite in self.sprites], doreturn=False)


class Flurry(workloads.Flurry, Still):
    def update(self) -> None:
        for sprite, x, y in self.hopped():
            sprite.rect.center = x, y


class World(workloads.World, Still):
    """Only the sprites in the cells of a grid that are in view are drawn."""

    cell = 256

    def start(self) -> None:
        self.grid = defaultdict(list)
        for sprite in self.sprites:
            self.grid[sprite.rect.x // self.cell, sprite.rect.y // self.cell].append(sprite)

    def frame(self) -> None:
        (left, bottom), cell = self.corner, self.cell
        self.screen.fill("black")
        for column in range((left - 8) // cell, (left + script.WIDTH) // cell + 1):
            for row in range((bottom - 8) // cell, (bottom + script.HEIGHT) // cell + 1):
                self.screen.fblits([(s.image, s.rect.move(-left, -bottom)) for s in self.grid[column, row]])
