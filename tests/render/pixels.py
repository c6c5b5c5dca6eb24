"""Reads the screen by design coordinates: origin bottom left, y up."""

import numpy as np
from PIL import Image

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
RED, LIME, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def picture(engine):
    """Indexed [x, y]."""
    return np.asarray(engine.screenshot()).astype(int)[::-1].swapaxes(0, 1)


def colors_at(engine, *points):
    pixels = picture(engine)
    return [tuple(pixels[point].tolist()) for point in points]


def colors_in(pixels):
    return set(map(tuple, pixels.reshape(-1, 3).tolist()))


def ink(engine):
    """Left, bottom, right and top of all that is not black."""
    x, y = np.nonzero(picture(engine).any(axis=2))
    return (x.min(), y.min(), x.max() + 1, y.max() + 1) if len(x) else None


def add_image(engine, name, rows):
    """`rows` are colours, top row first."""
    return engine.images.add(name, Image.fromarray(np.array(rows, np.uint8)))


def add_plain(engine, name, size, color):
    return engine.images.add(name, Image.new("RGBA", size, color))
