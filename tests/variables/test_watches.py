import numpy as np
import pytest

from coir.core.errors import BadValueError, RunawayError, UnknownNameError
from coir.core.lifetime import Handle
from coir.variables import VariableChanged


def test_a_watcher_hears_changes_and_only_changes(variables):
    heard = []
    variables.watch("rules.lives", heard.append)
    for lives in (3, 4, 4, 5):
        variables["rules.lives"] = lives
    variables.override("rules.lives", 6)
    assert heard == [4, 5, 6]


def test_a_list_or_array_assigned_again_counts_as_changed(variables):
    heard, bag = [], []
    variables["bag"] = bag
    variables.watch("bag", heard.append)
    for value in (bag, np.zeros(2), np.zeros(2), 1, True, True):
        variables["bag"] = value
    assert len(heard) == 5


def test_a_group_watcher_gets_the_whole_group(variables):
    heard = []
    variables.watch("features", heard.append)
    variables["features.shop"] = False
    variables["rules.lives"] = 4
    assert heard == [{"debugger": True, "shop": False}]


def test_a_watch_needs_a_known_name_and_a_callable(variables):
    with pytest.raises(UnknownNameError, match=r"rules\.lives"):
        variables.watch("rules.live", print)
    with pytest.raises(BadValueError, match="not callable"):
        variables.watch("rules.lives", None)


def test_a_watcher_may_cancel_itself_and_a_later_one_and_add_another(variables):
    heard = []

    def first(lives):
        heard.append(("first", lives))
        own.cancel()
        own.cancel()
        later.cancel()
        variables.watch("rules.lives", lambda lives: heard.append(("added", lives)))

    own = variables.watch("rules.lives", first)
    later = variables.watch("rules", heard.append)
    variables["rules.lives"] = 4
    variables["rules.lives"] = 5
    assert heard == [("first", 4), ("added", 5)]


def test_a_watch_ends_with_its_owner(variables):
    heard, owner, before = [], Handle(), variables.stats()["watches"]
    variables.watch("features.shop", heard.append, owner=owner)
    owner.cancel()
    variables.gate("features.shop", heard.append, owner=owner)
    variables["features.shop"] = False
    assert (heard, variables.stats()["watches"]) == ([], before)


def test_every_watcher_hears_a_corrected_value_last(variables):
    heard = []
    variables.watch("rules.best", lambda best: variables.__setitem__("rules.best", min(best, 100)))
    variables.watch("rules.best", heard.append)
    variables["rules.best"] = 150
    assert heard == [150, 100]


@pytest.mark.parametrize("strict", [True, False])
def test_watchers_that_feed_each_other_end_in_an_error_that_names_the_key(rig, variables, strict):
    rig.faults.strict = strict
    loop = Handle()
    for _ in range(3):
        variables.watch("rules.best", lambda n: variables.__setitem__("rules.combo", n + 1), owner=loop)
        variables.watch("rules.combo", lambda n: variables.__setitem__("rules.best", n + 1), owner=loop)
    with pytest.raises(RunawayError, match=r"rules\.best"):
        variables["rules.best"] = 1
    loop.cancel()
    heard = []
    variables.watch("rules.best", heard.append)
    variables["rules.best"] = -1
    assert heard == [-1]


def test_a_listener_that_keeps_writing_ends_the_same_way(rig, variables):
    rig.events.on(VariableChanged, lambda change: variables.__setitem__("count", change.value + 1))
    with pytest.raises(RunawayError, match="count"):
        variables["count"] = 0


def test_a_failing_watcher_is_a_fault_and_the_value_stands(rig, variables):
    heard = []
    variables.watch("rules.lives", lambda _: 1 / 0)
    variables.watch("rules.lives", heard.append)
    with pytest.raises(ZeroDivisionError):
        variables["rules.lives"] = 4
    assert variables["rules.lives"] == 4
    rig.faults.strict = False
    variables["rules.lives"] = 5
    assert (heard, rig.faults.count) == ([5], 2)


def test_a_gate_switches_now_and_on_each_change(variables):
    heard = []
    variables.gate("features.shop", heard.append)
    variables["features.shop"] = False
    assert heard == [True, False]


def test_a_gate_that_cannot_start_leaves_nothing_behind(variables):
    before = variables.stats()["watches"]
    with pytest.raises(UnknownNameError):
        variables.gate("features.shpo", print)
    with pytest.raises(BadValueError, match="not a bool"):
        variables.gate("rules.lives", print)
    with pytest.raises(ZeroDivisionError):
        variables.gate("features.shop", lambda _: 1 / 0)
    assert variables.stats()["watches"] == before


def test_a_feature_gates_a_listener(rig, variables):
    heard = []
    rig.events.on("buy", heard.append, feature="features.shop")
    for on in (True, False, True):
        variables["features.shop"] = on
        rig.events.emit("buy", on)
    assert heard == [True, True]


def test_an_async_watcher_is_refused(variables):
    async def never_awaited(value): ...

    variables["on"] = True
    for register in variables.watch, variables.gate, lambda key, call: variables.follow(key, bool, call):
        with pytest.raises(BadValueError, match="is async"):
            register("on", never_awaited)
