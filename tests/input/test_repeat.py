from coir import STOP, ActionPressed, KeyPressed, KeyRepeated, Node


def listen(engine, kind):
    heard = []
    engine.events.on(kind, heard.append)
    return heard


def test_a_press_carries_the_modifiers_that_are_down_even_swallowed_ones(engine, pilot):
    Node(parent=engine.scene).on(KeyPressed, lambda key: STOP if key.key == "rshift" else None)
    heard = listen(engine, KeyPressed)
    with pilot.holding("rshift"), pilot.holding("lctrl"):
        pilot.press("z")
        assert engine.input.modifiers == {"shift", "ctrl"}
    pilot.press("z")
    assert [key.modifiers for key in heard if key.key == "z"] == [{"shift", "ctrl"}, set()]


def test_a_held_key_repeats_in_real_time_and_is_one_action(engine, pilot):
    engine.variables["input.repeat_interval"] = 0.1
    repeats, presses, actions = (listen(engine, kind) for kind in (KeyRepeated, KeyPressed, ActionPressed))
    engine.clock.scale = 0
    with pilot.holding("left"):
        pilot.wait(0.35)
        assert not repeats
        pilot.wait(0.6)
        assert not engine.input.pressed("left")
    pilot.wait(1)
    assert (len(repeats), len(presses), len(actions)) == (6, 1, 1)


def test_a_swallowed_key_repeats_and_its_repeats_can_be_stopped(engine, pilot):
    field, repeats, below = Node(parent=engine.scene), [], listen(engine, KeyRepeated)
    field.on(KeyPressed, lambda _: STOP)
    field.on(KeyRepeated, lambda key: repeats.append(key.key) or STOP)
    pilot.press("a", hold=0.5)
    assert (set(repeats), below) == ({"a"}, [])


def test_only_the_latest_key_repeats_and_a_modifier_does_not_take_over(engine, pilot):
    repeats = listen(engine, KeyRepeated)
    with pilot.holding("a"), pilot.holding("b"):
        pilot.press("lshift", hold=0.6)
    assert {(key.key, key.modifiers) for key in repeats} == {("b", frozenset({"shift"}))}


def test_a_stall_is_not_followed_by_a_burst(engine, pilot):
    repeats = listen(engine, KeyRepeated)
    pilot.key_down("a")
    engine.step(10)
    assert len(repeats) == 1
    pilot.wait(0.1)
    assert len(repeats) <= 4


def test_a_listener_can_cancel_the_key_that_is_repeating(engine, pilot):
    repeats = listen(engine, KeyRepeated)
    engine.events.on(KeyRepeated, lambda _: engine.input.cancel_held())
    pilot.press("a", hold=1)
    assert len(repeats) == 1
