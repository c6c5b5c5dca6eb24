import shutil
import threading

from coir.variables import VariableChanged
from tests.variables.rig import GAME

LEVEL = '<variables><int name="level">{}</int></variables>'


def test_every_way_of_saving_applies_on_the_main_thread(project):
    rig = project.start(live=True)
    variables, threads = rig.variables, set()
    variables.watch("rules.lives", lambda _: threads.add(threading.current_thread()))

    path = project.edit(">3<", ">4<")  # Before the watching thread is ready.
    rig.step_until(lambda: variables["rules.lives"] == 4)

    project.write(GAME.replace(">3<", ">5<"), "draft.tmp").replace(path)
    rig.step_until(lambda: variables["rules.lives"] == 5)

    with path.open("w") as file:
        rig.step_until(lambda: variables.problems)
        assert variables["rules.lives"] == 5
        file.write(GAME.replace(">3<", ">6<"))
    rig.step_until(lambda: variables["rules.lives"] == 6)
    assert variables.problems == []

    added = project.write(LEVEL.format(1), "new.xml")
    rig.step_until(lambda: "level" in variables)
    added.unlink()
    rig.step_until(lambda: "level" not in variables)

    assert threads == {threading.main_thread()}
    rig.close()
    assert "coir-config" not in [thread.name for thread in threading.enumerate()]


def test_a_folder_that_is_made_or_replaced_later_is_followed(project):
    shutil.rmtree(project.folder / "config")
    rig = project.start(live=True)
    for level in (1, 22):
        shutil.rmtree(project.folder / "config", ignore_errors=True)
        project.write(LEVEL.format(level))
        rig.step_until(lambda level=level: rig.variables.get("level") == level)


def test_a_broken_edit_keeps_the_last_good_values_and_shows_file_and_line(project, rig, variables):
    project.edit(">true<", ">false<")
    path = project.edit(">3<", ">many<")
    variables.reload()
    variables.reload()
    assert (variables["features.shop"], variables["rules.lives"]) == (True, 3)
    assert [(problem.path, problem.line) for problem in variables.problems] == [(path, 13)]
    assert rig.logged().count("game.xml:13") == 1
    project.edit(">many<", ">4<")
    variables.reload()
    assert (variables["features.shop"], variables["rules.lives"], variables.problems) == (False, 4, [])


def test_broken_files_hold_back_no_other_even_when_a_key_moves(project, variables):
    project.write(LEVEL.format(1), "z.xml")
    variables.reload()
    project.write("<variables>", "game.xml")
    project.write('<variables><int name="app.frame_rate">0</int></variables>', "b.xml")
    project.write(LEVEL.format(2), "a.xml")
    project.write("<variables/>", "z.xml")
    variables.reload()
    assert (variables["level"], variables["rules.lives"]) == (2, 3)
    assert sorted(problem.path.name for problem in variables.problems) == ["b.xml", "game.xml"]


def test_an_edit_beats_the_games_change_but_not_the_players_or_an_override(project, variables):
    variables["rules.lives"], variables["preferences.volume"], variables["player.gold"] = 5, 0.1, 30
    variables.override("rules.best", 9)
    project.write(GAME.replace(">3<", ">4<").replace(">0.8<", ">0.5<").replace(">0<", ">1<"))
    variables.reload()
    keys = ("rules.lives", "preferences.volume", "rules.best", "player.gold")
    assert [variables[key] for key in keys] == [4, 0.1, 9, 30]
    project.write(GAME)
    assert project.restart().variables["rules.lives"] == 3


def test_watchers_see_a_whole_edit_at_once(project, variables):
    heard = []
    variables.watch("features.shop", lambda _: heard.append(variables["rules.lives"]))
    variables.watch("rules", heard.append)
    project.write(GAME.replace(">true<", ">false<").replace(">3<", ">4<").replace(">0<", ">1<"))
    variables.reload()
    assert heard == [4, {"lives": 4, "best": 1, "combo": 1}]


def test_keys_that_go_and_come_back(project, rig, variables):
    values, switches, groups, changes = [], [], [], []
    variables.watch("features.shop", values.append)
    variables.gate("features.shop", switches.append)
    variables.watch("features", groups.append)
    rig.events.on(VariableChanged, changes.append)
    for text in (GAME.replace('<bool name="shop">true</bool>', ""), GAME):
        project.write(text)
        variables.reload()
    assert (values, switches) == ([True], [True, False, True])
    assert groups == [{"debugger": True}, {"debugger": True, "shop": True}]
    assert [(change.value, change.old) for change in changes] == [(None, True), (True, None)]
