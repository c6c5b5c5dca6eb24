import pytest
from hypothesis import given, settings, strategies as st

from coir import BadValueError, Node, Owner, RunawayError, State, StateMachine, UnknownNameError


@pytest.fixture
def log():
    return []


@pytest.fixture
def logged(log):
    class Logged(State):
        def enter(self, **args):
            log.append(f"enter {self.name}{args or ''}")

        def pause(self):
            log.append(f"pause {self.name}")

        def resume(self, result):
            log.append(f"resume {self.name} {result}")

        def exit(self):
            log.append(f"exit {self.name}")

    return Logged


@pytest.fixture
def monster(engine):
    return Node(parent=engine.scene)


@pytest.fixture
def brain(engine, monster, logged):
    brain = StateMachine(engine, owner=monster)
    for name in "idle", "chase", "hurt":
        brain.add(name, logged)
    brain.go("idle")
    return brain


def test_hooks_run_in_order(brain, monster, log):
    brain.push("hurt", by=3)
    brain.pop("ouch")
    brain.go("chase")
    brain.push("hurt")
    monster.destroy()
    assert ", ".join(log) == (
        "enter idle, pause idle, enter hurt{'by': 3}, exit hurt, resume idle ouch, exit idle, enter chase, "
        "pause chase, enter hurt, exit hurt, exit chase"
    )
    brain.go("idle")
    assert brain.current is None


def test_a_character_hears_its_own_events_and_the_engine_s_only_if_asked(engine, brain, monster):
    brain.when("hit", to="hurt")
    brain.when("alarm", to="chase", everywhere=True)
    engine.events.emit("hit")
    assert brain.current.name == "idle"
    monster.emit("hit", 7)
    assert (brain.current.name, brain.current.trigger) == ("hurt", 7)
    engine.events.emit("alarm")
    assert brain.current.name == "chase"


def test_the_oldest_rule_that_fits_moves_the_machine_once(brain, monster):
    heavy = brain.when("hit", to="hurt", guard=lambda damage: damage > 5)
    brain.when("hit", to="chase", source="idle")
    brain.when("hit", to="idle", source=("chase", "hurt"))
    seen = []
    for damage in 1, 1, 9, 9:
        monster.emit("hit", damage)
        seen.append(brain.current.name)
    heavy.cancel()
    monster.emit("hit", 9)
    assert [*seen, brain.current.name] == ["chase", "idle", "hurt", "idle", "chase"]


def test_a_condition_is_asked_each_frame_and_does_not_enter_its_target_again(engine, brain, monster, log):
    brain.when(lambda: monster.x > 10, push="chase")
    brain.when(lambda: monster.x <= 10, pop=True, source="chase")
    for monster.x in 0, 20, 20, 0, 0:
        engine.step()
    assert log == ["enter idle", "pause idle", "enter chase", "exit chase", "resume idle None"]


def test_a_change_asked_for_by_a_hook_follows_the_one_in_hand(brain, logged, log):
    class Passing(logged):
        def enter(self):
            self.machine.go("chase")
            super().enter()

    brain.go(Passing)
    assert log[1:] == ["exit idle", "enter passing", "exit passing", "enter chase"]


@pytest.mark.parametrize("hook", ["enter", "update", "pause", "resume", "exit"])
def test_any_hook_can_destroy_the_character(engine, brain, monster, logged, log, hook):
    def fatal(self, *args):
        getattr(logged, hook)(self, *args)
        monster.destroy()

    brain.go(type("Fatal", (logged,), {hook: fatal}))
    engine.step()
    brain.push("hurt")
    brain.pop()
    brain.go("chase")
    assert brain.stack == []
    assert sum(line.startswith("enter") for line in log) == sum(line.startswith("exit") for line in log)


def test_a_fault_in_a_hook_leaves_the_stack_whole(engine, brain):
    class Broken(State):
        def exit(self):
            raise ValueError("oops")

    timer = engine.after(1, print, owner=brain.go(Broken))
    with pytest.raises(ValueError, match="oops"):
        brain.go("chase")
    assert ([state.name for state in brain.stack], timer.alive) == (["chase"], False)


def test_cycles_are_stopped(brain):
    class Restless(State):
        def enter(self, how):
            getattr(self.machine, how)(Restless, how=how)

    for how in "go", "push":
        with pytest.raises(RunawayError):
            brain.run(Restless, how=how)
    brain.run("idle")
    assert [state.name for state in brain.stack] == ["idle"]


def test_mistakes_change_nothing(brain, log):
    with pytest.raises(UnknownNameError, match="Did you mean 'chase'"):
        brain.go("chace")
    with pytest.raises(UnknownNameError):
        brain.when("hit", to="hurt", source="idel")
    for mistake in (
        lambda: brain.go(Node),
        lambda: brain.when("hit"),
        lambda: brain.when(True, to="hurt"),
        lambda: brain.when("hit", to="hurt", guard=True),
    ):
        with pytest.raises(BadValueError):
            mistake()
    assert log == ["enter idle"]


def test_each_state_sees_just_the_time_that_it_was_on_top(engine):
    class Counting(State):
        def enter(self):
            self.updates = self.ticks = self.expected = 0
            self.engine.every(2 / 60, lambda: setattr(self, "ticks", self.ticks + 1), owner=self)

        def update(self, dt):
            self.updates += 1

    @settings(max_examples=40)
    @given(st.lists(st.sampled_from(["push", "pop", "go", "run", "step", "step", "step"]), max_size=30))
    def check(script):
        machine, made = StateMachine(engine), []
        for step in script:
            if step == "step":
                engine.step(1 / 60)
                for state in machine.stack[-1:]:
                    state.expected += 1
            elif step == "pop":
                machine.pop()
            else:
                made.append(getattr(machine, step)(Counting))
        assert [state for state in made if state.alive] == machine.stack
        assert [(s.updates, s.ticks) for s in made] == [(s.expected, s.expected // 2) for s in made]
        machine.cancel()

    check()


def test_an_event_from_the_middle_of_a_change_meets_the_state_that_follows(engine):
    class Menu(State):
        def enter(self, quick=False):
            for _ in range(2 * quick):
                engine.events.emit("back")

        def exit(self):
            engine.events.emit("back")

    machine = StateMachine(engine)
    machine.when("back", source=Menu, pop=True)
    bottom = machine.go(State)
    machine.push(Menu, quick=True)
    assert machine.stack == [bottom]
    machine.push(Menu)
    engine.events.emit("back")
    assert machine.stack == [bottom]


def test_a_guard_that_moves_the_machine_voids_its_rule(engine):
    machine = StateMachine(engine)
    for name in "abc":
        machine.add(name)
    machine.when("x", source="a", to="b", guard=lambda _: machine.go("c"))
    machine.go("a")
    engine.events.emit("x")
    assert machine.current.name == "c"


def test_a_state_whose_turn_never_comes_ends_for_those_who_await_it(engine):
    asked, owner = [], Owner()

    class Last(State):
        def exit(self):
            asked.append(self.machine.go(State))

    machine = StateMachine(engine, owner=owner)
    machine.go(Last)
    owner.cancel_owned()
    asked.append(machine.push(State))
    assert ([state.alive for state in asked], machine.stack) == ([False, False], [])


@pytest.mark.parametrize("hook", ["update", "pause", "exit"])
def test_a_hook_that_could_never_be_awaited_cannot_be_async(hook):
    async def method(self): ...

    with pytest.raises(BadValueError, match="nothing would await it"):
        type("Wrong", (State,), {hook: method})


def test_a_rule_that_pops_takes_no_arguments_for_enter(engine):
    with pytest.raises(BadValueError, match="no use for 'level'"):
        StateMachine(engine).when("x", pop=True, level=2)
