import gc
import tracemalloc

from PIL import Image

from coir import (
    Animate,
    Blink,
    Call,
    Camera,
    Circle,
    Delay,
    Destroy,
    Group,
    Label,
    MoveBy,
    NineSlice,
    Sprite,
    Tween,
)


def memory_held():
    """Python caches small strings as it likes, so those are left out. A leak of small things grows a list."""
    gc.collect()
    ours = [tracemalloc.Filter(True, f"*/coir/{package}/*") for package in ("scene", "render", "text")]
    return sum(t.size for t in tracemalloc.take_snapshot().filter_traces(ours).traces if t.size > 100)


def test_long_churn_holds_no_more_memory_or_references(screen):
    screen.images.keep_unused(0)
    group, keeper = Group(), Sprite("white", parent=screen.scene)
    keeper.run(MoveBy((1, 0), 1).forever())

    def churn(rounds):
        for number in range(rounds):
            frame = screen.images.add(f"frame {number}", Image.new("RGBA", (60, 60)))
            world = Camera(parent=screen.scene)
            sprite = group.add(Sprite("red", parent=world))
            sprite.run(
                (
                    Animate([frame, "blue"], 0.1) | Blink(2, 1) | Delay(0.1) + Call(sprite.emit, "step")
                ).forever()
            )
            NineSlice("lime", parent=world).run(MoveBy((5, 5), 0.1) + Destroy())
            Circle(4, parent=world).run(Tween("fill", 9, to="red"))
            Label("abc" * (number % 5), parent=world)
            keeper.run(Delay(9)).cancel()
            screen.step(0.25)
            world.destroy()
            screen.images.remove(frame)
        screen.step()
        stats = screen.stats()
        return memory_held(), (stats["scene"], stats["render"], screen.images.stats())

    tracemalloc.start()
    try:
        (memory, counts), (later_memory, later_counts) = churn(60), churn(240)
    finally:
        tracemalloc.stop()
    assert later_counts == counts
    assert later_memory < memory + 5000


def test_frames_leave_memory_with_their_animation(engine):
    engine.images.keep_unused(0)
    sprite = Sprite("red", parent=engine.scene)
    loaded = type(engine.images.acquire("red"))
    engine.images.add("only here", Image.new("RGBA", (2, 2)))
    sprite.run(Animate(["only here", "red"], 1))
    engine.step(5)
    assert not [each for each in gc.get_objects() if type(each) is loaded and each.name == "only here"]
