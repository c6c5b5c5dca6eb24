"""The yardstick: arcade's own frame of the same sprites, with no debugger."""

from benchmarks.sprites import with_arcade


class Animated(with_arcade.Animated):
    pass
