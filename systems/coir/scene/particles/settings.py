"""The declared properties of an emitter."""

from typing import Any, TypeVar

from coir.core.kinds import BOOL, COLOR, FLOAT, INT, STRING, VECTOR, Kind
from coir.core.properties import Property
from coir.formats.particles import MAX_LIFE, MAX_PARTICLES, MAX_RATE
from coir.render.particles import SPACES
from coir.scene.nodes.node import Node

T = TypeVar("T")


def _setting(kind: Kind[T], default: T, doc: str, changed: str = "_apply", **limits: Any) -> Property[T]:
    return Property(kind, default, doc, changed=changed, **limits)


def _variance(default: float = 0.0, maximum: float | None = None) -> Property[float]:
    return _setting(FLOAT, default, "The most that a particle differs by.", minimum=0, maximum=maximum)


class EmitterSettings(Node):
    """Lengths are in the emitter's own units. A change applies to the particles that are born after it."""

    rate = _setting(FLOAT, 60.0, "Particles a second.", minimum=0, maximum=MAX_RATE)
    duration = _setting(FLOAT, 0.0, "Seconds that it emits for. 0 is no limit.", minimum=0)
    first_burst = _setting(INT, 0, "Particles that are born at once when it starts.", minimum=0)
    limit = _setting(
        INT,
        100_000,
        "The most particles. The oldest make way.",
        "_remove_particles",
        minimum=1,
        maximum=MAX_PARTICLES,
    )
    space = _setting(STRING, "world", "What living particles move with.", "_remove_particles", choices=SPACES)
    auto_destroy = Property(BOOL, False, "Whether it destroys itself when it has finished.")

    life = _setting(FLOAT, 1.0, "Seconds that a particle lasts.", minimum=0, maximum=MAX_LIFE)
    life_variance = _variance(maximum=MAX_LIFE)
    mode = _setting(STRING, "gravity", "Whether particles fly or orbit.", choices=("gravity", "radius"))
    angle = _setting(FLOAT, 90.0, "Where they head, in degrees anticlockwise from the right.")
    angle_variance = _variance(180.0)

    position_variance = _setting(VECTOR, (0.0, 0.0), "Half the size of the box that they start in.")
    speed = _setting(FLOAT, 100.0, "Units a second, at birth.")
    speed_variance = _variance(40.0)
    gravity = _setting(VECTOR, (0.0, 0.0), "An acceleration, along the axes of `space`.")
    radial_acceleration = _setting(FLOAT, 0.0, "Away from where the emitter was at their birth.")
    radial_acceleration_variance = _variance()
    tangential_acceleration = _setting(FLOAT, 0.0, "Anticlockwise round that place.")
    tangential_acceleration_variance = _variance()
    face_direction = _setting(BOOL, False, "Whether an image's right side is turned to where it sets off.")

    start_radius = _setting(FLOAT, 100.0, "Of an orbit, at birth.")
    start_radius_variance = _variance()
    end_radius = _setting(FLOAT, 0.0, "Of an orbit, at death. -1 keeps the first.")
    end_radius_variance = _variance()
    orbit_speed = _setting(FLOAT, 180.0, "Degrees a second, anticlockwise.")
    orbit_speed_variance = _variance()

    start_size = _setting(FLOAT, 36.0, "A particle's width at birth.")
    start_size_variance = _variance()
    end_size = _setting(FLOAT, 10.0, "Its width at death. -1 keeps the first.")
    end_size_variance = _variance()
    aspect = _setting(FLOAT, 1.0, "Every particle's height, over its width.", minimum=0)
    start_spin = _setting(FLOAT, 0.0, "A particle's rotation at birth, in degrees clockwise.")
    start_spin_variance = _variance()
    end_spin = _setting(FLOAT, 0.0, "Its rotation at death.")
    end_spin_variance = _variance()
    start_color = _setting(COLOR, (255, 220, 130, 255), "At birth. It multiplies the image.")
    start_color_variance = _setting(COLOR, (0, 0, 0, 0), "The most that each of its parts differs by.")
    end_color = _setting(COLOR, (255, 70, 20, 0), "At death.")
    end_color_variance = _setting(COLOR, (0, 0, 0, 0), "The most that each of its parts differs by.")

    def _apply(self) -> None:
        """Called when a setting has changed."""

    def _remove_particles(self) -> None:
        """Called when a setting has changed that invalidates the living particles."""
