import pytest

from coir.core.errors import BadValueError, ConfigError, UnknownNameError, UsageError
from coir.variables import VariableChanged


def test_an_unknown_key_suggests_the_nearest(variables):
    for call in (variables.__getitem__, variables.source, variables.reset, variables.describe):
        with pytest.raises(KeyError, match=r"Did you mean 'features\.shop'"):
            call("features.shpo")
    with pytest.raises(UnknownNameError, match="Did you mean 'features'"):
        variables.group("featurse")
    assert variables.get("features.shpo", 7) == 7
    assert "features.shpo" not in variables


@pytest.mark.parametrize(
    "key", ["features.shpo", "features", "rules.new.key", "app.titel", "input.tilt.sideways"]
)
def test_an_unknown_key_cannot_be_written_into_a_files_group(variables, key):
    with pytest.raises(UnknownNameError):
        variables[key] = True
    assert key not in variables


@pytest.mark.parametrize("key", ["", "a..b", "a b", 5, "player.gold.coins", "log.levels.*"])
def test_a_key_must_be_well_formed(variables, key):
    variables["player.gold"] = 1
    with pytest.raises(BadValueError):
        variables[key] = 1


@pytest.mark.parametrize("value", [0, 10, 2.5, "3", True, None, pytest.param(10**5000, id="huge")])
def test_a_refused_write_changes_nothing(variables, value):
    with pytest.raises(BadValueError, match=r"rules\.lives"):
        variables["rules.lives"] = value
    assert (variables["rules.lives"], variables.source("rules.lives")) == (3, "shipped")


def test_a_memory_only_key_holds_anything_and_is_not_saved(project, variables):
    variables["player.bag"] = bag = ["sword"]
    variables["rules.combo"] = 4
    assert variables["player.bag"] is bag
    assert variables.group("player") == {"bag": bag}
    again = project.restart().variables
    assert "player.bag" not in again
    assert again["rules.combo"] == 0
    assert not project.user.exists()


def test_a_declared_key_is_checked_and_keeps_an_earlier_value(project, variables):
    variables["player.gold"] = 30
    for _ in range(2):
        variables.declare("player.gold", 0, "Coins in hand.", minimum=0)
    assert variables["player.gold"] == 30
    with pytest.raises(BadValueError, match="least"):
        variables["player.gold"] = -1
    variables.reset("player.gold")
    assert (variables["player.gold"], variables.source("player.gold")) == (0, "default")
    variables.declare("features.cheats", False)
    variables["features.cheats"] = True
    assert "features.cheats" not in project.restart().variables


def test_declaring_refuses_what_cannot_work(variables):
    with pytest.raises(UsageError, match="already declared"):
        variables.declare("rules.lives", 3)
    with pytest.raises(UnknownNameError, match=r"app\.title"):
        variables.declare("app.titel", "x")
    with pytest.raises(BadValueError, match="list"):
        variables.declare("bag", [])
    with pytest.raises(BadValueError, match="no range"):
        variables.declare("nickname", "x", maximum=3)
    with pytest.raises(BadValueError, match="least"):
        variables.declare("gold", 0, minimum=1)


def test_each_layer_wins_over_those_before_it(project):
    def seen(rig):
        return rig.variables["app.frame_rate"], rig.variables.source("app.frame_rate")

    assert seen(project.start()) == (60, "default")
    project.write('<variables><int name="app.frame_rate">50</int></variables>', "app.xml")
    rig = project.restart()
    assert seen(rig) == (50, "shipped")
    rig.variables["app.frame_rate"] = 40
    assert seen(rig) == (40, "game")
    environ = {"COIR_APP__FRAME_RATE": "30"}
    assert seen(project.restart(environ=environ)) == (30, "environment")
    assert seen(project.restart(environ=environ, overrides={"app.frame_rate": "20"})) == (20, "set")
    assert seen(project.restart()) == (40, "user")


def test_an_override_is_never_saved_but_a_write_on_top_of_it_is(project):
    variables = project.start(overrides={"features.shop": False, "rules.lives": "5"}).variables
    variables.override("rules.best", 99)
    variables["rules.lives"] = 5
    again = project.restart().variables
    assert (again["features.shop"], again["rules.best"], again["rules.lives"]) == (True, 0, 5)


def test_reset_forgets_the_saved_value_and_the_override(project, variables):
    variables["preferences.volume"] = 0.1
    variables = project.restart(overrides={"preferences.volume": 0.2}).variables
    variables["player.gold"] = 1
    for key in ("preferences.volume", "player.gold"):
        variables.reset(key)
    assert "player.gold" not in variables
    assert variables["preferences.volume"] == project.restart().variables["preferences.volume"] == 0.8


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        ({"features.shpo": "true"}, "Did you mean 'features.shop'?"),
        ({"feature.shop": True}, "Did you mean 'features.shop'?"),
        ({"wallet.coins": "30"}, 'saved="false"'),
        ({"rules.lives": "many"}, "a whole number"),
        ({"rules.lives": 99}, "The most"),
    ],
)
def test_a_bad_override_stops_the_start(project, overrides, words):
    with pytest.raises(ConfigError, match="--set") as caught:
        project.start(overrides=overrides)
    assert words in str(caught.value)


def test_a_python_value_may_start_a_memory_only_key(project):
    assert project.start(overrides={"player.gold": 30}).variables["player.gold"] == 30


def test_the_environment_warns_of_an_unknown_name_and_refuses_a_bad_value(project):
    rig = project.start(environ={"COIR_FEATURES__SHPO": "0", "COIR_RULES_LIVES": "1", "COIR_HOME": "x"})
    hints = [record.fields["hint"] for record in rig.logger.ring]
    assert hints == ["Did you mean 'COIR_FEATURES__SHOP'?", "Did you mean 'COIR_RULES__LIVES'?"]
    with pytest.raises(ConfigError, match="COIR_FEATURES__SHOP"):
        project.start(environ={"COIR_FEATURES__SHOP": "perhaps"})


def test_a_star_lets_every_layer_add_keys_to_its_group(project):
    rig = project.start(environ={"COIR_LOG__LEVELS__NET": "Debug"}, overrides={"log.levels.net.udp": "off"})
    rig.variables["log.levels.sound"] = "error"
    assert rig.variables.group("log.levels").items() >= {("net", "debug"), ("net.udp", "off")}
    with pytest.raises(BadValueError):
        rig.variables["log.levels.gui"] = "loud"
    again = project.restart().variables
    assert (again["log.levels.sound"], "log.levels.net" in again) == ("error", False)


def test_the_event_of_a_secret_does_not_print_it(rig, variables):
    changes = []
    rig.events.on(VariableChanged, changes.append)
    variables["account.token"] = "abc"
    assert changes == [VariableChanged("account.token", "abc", "")]
    assert "abc" not in repr(changes)
