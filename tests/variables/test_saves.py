import json
import os
import sys
import tempfile
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import example, given, settings, strategies as st

from coir import BadValueError
from tests.variables.rig import GAME, Project

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def saved(project):
    return json.loads(project.saves.read_bytes())["variables"]


def test_only_what_the_game_changed_is_saved_and_config_is_never_written(project, variables):
    variables["rules.lives"] = 5
    variables["preferences.volume"] = 0.8
    variables["rules.best"] = 7
    variables["rules.best"] = 0
    project.stop()
    assert saved(project) == {"rules.lives": {"value": 5, "replaced": 3}}
    assert [path.read_text() for path in (project.folder / "config").iterdir()] == [GAME]


def test_nothing_is_made_until_there_is_something_to_write(project, rig):
    rig.step()
    rig.close()
    assert not project.user.exists()


def test_without_a_user_folder_changes_last_for_the_run(engine):
    engine.variables["app.window.vsync"] = False
    engine.step()
    assert engine.variables["app.window.vsync"] is False
    assert engine.stats()["variables"]["saves"] == 0
    assert list(Path(os.environ["XDG_DATA_HOME"]).iterdir()) == []


def test_a_later_edit_to_config_wins_for_good(project, variables):
    variables["features.shop"] = False
    project.stop()
    project.edit(">true<", ">false<")
    assert project.start().variables.source("features.shop") == "shipped"
    project.write(GAME)
    assert project.restart().variables["features.shop"] is True


def test_the_players_own_keys_outlast_an_edit(project):
    project.edit('name="rules"', 'name="rules" player="true"')
    project.edit('name="best"', 'name="best" player="false"')
    variables = project.start().variables
    for key, value in {"preferences.volume": 0.1, "rules.lives": 5, "rules.best": 7}.items():
        variables[key] = value
    for old, new in {">0.8<": ">0.5<", ">3<": ">4<", ">0<": ">1<"}.items():
        project.edit(old, new)
    again = project.restart().variables
    assert (again["preferences.volume"], again["rules.lives"], again["rules.best"]) == (0.1, 5, 1)


def test_saved_keys_that_the_config_has_no_place_for_are_kept(project, variables):
    variables["rules.best"] = 7
    variables["preferences.volume"] = 1.0
    project.edit('name="best"', 'name="other"')
    project.edit('max="1"', 'max="0.9"')
    rig = project.restart()
    assert ("rules.best" in rig.variables, rig.variables["preferences.volume"]) == (False, 0.8)
    assert "no longer fits" in rig.logged()
    rig.variables["rules.lives"] = 5
    project.write(GAME)
    again = project.restart().variables
    assert (again["rules.best"], again["preferences.volume"], again["rules.lives"]) == (7, 1.0, 5)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.text(st.characters(exclude_categories=())), st.floats(0, 1), st.integers())
@example(" \t\r\n\x00\x1b\ufeff\u2028<&\\ ", 5e-324, 10**300)
@example(chr(0xD83D) + chr(0xDE00) + "\U0001f600" + chr(0xD800), 0.0, -1)
def test_any_value_round_trips_exactly(name, volume, best):
    values = {"account.name": name, "preferences.volume": volume, "rules.best": best}
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        variables = project.start().variables
        for key, value in values.items():
            variables[key] = value
        again = project.restart().variables
        project.stop()
    assert {key: again[key] for key in values} == values


def test_a_write_every_frame_is_saved_now_and_then_even_while_paused(project, rig, variables):
    for best in range(1, 301):
        variables["rules.best"] = best
        rig.step()
    assert 1 <= variables.stats()["saves"] < 30
    rig.step_until(lambda: saved(project)["rules.best"]["value"] == 300)


def test_a_write_after_the_stop_is_not_lost(project, variables):
    project.stop()
    variables["rules.best"] = 7
    assert saved(project)["rules.best"]["value"] == 7


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b'{"format": 1, "varia',
        b"\0" * 64,
        b"\xff\xfe\xfd",
        b"[]",
        b'{"format": 1, "variables": {"a": 1}}',
    ],
)
def test_a_damaged_file_is_set_aside_and_its_backup_used(project, variables, damage):
    variables["rules.best"] = 7
    project.stop()
    project.saves.write_bytes(damage)
    rig = project.start()
    assert rig.variables["rules.best"] == saved(project)["rules.best"]["value"] == 7
    assert (project.user / "variables.json.damaged-1").read_bytes() == damage
    assert "restored from the backup" in (project.user / "logs" / "all.log").read_text()


def test_with_no_good_backup_the_loss_is_logged_and_saving_goes_on(project):
    project.user.mkdir()
    for text in ("first", "second"):
        project.stop()
        for name in ("variables.json", "variables.json.bak"):
            (project.user / name).write_text(text)
        rig = project.start()
        assert "saved variables were lost" in rig.logged()
        rig.variables["rules.best"] = 7
    assert [path.read_text() for path in sorted(project.user.glob("*.json.damaged-*"))] == ["first", "second"]
    assert project.restart().variables["rules.best"] == 7


def test_a_file_from_a_newer_version_is_left_untouched(project):
    project.user.mkdir()
    project.saves.write_text(newer := '{"format": 2, "anything": []}')
    rig = project.start()
    rig.variables["rules.best"] = 7
    rig.close()
    assert project.saves.read_text() == newer
    assert "newer version" in rig.logged()


def test_a_folder_that_cannot_be_written_is_logged_once_and_tried_again(project):
    project.user.write_text("in the way")
    rig = project.start()
    for best in (6, 7):
        rig.variables["rules.best"] = best
        assert not rig.variables.save()
    assert rig.logged().count("cannot be saved") == 1
    project.user.unlink()
    assert project.restart().variables["rules.best"] == 7


@posix_only
def test_a_disk_that_fills_up_keeps_what_was_saved(project, variables):
    variables["rules.best"] = 7
    project.stop()
    child = project.spawn("""
        import resource
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
        variables["account.name"] = "x" * 5000
        print(variables.save())
    """)
    assert (child.communicate()[0], child.returncode) == ("False\n", 0)
    assert saved(project) == {"rules.best": {"value": 7, "replaced": 0}}
    assert not list(project.user.glob("*.tmp"))


def test_a_frame_does_not_wait_for_another_copys_save(project, rig, variables):
    project.user.mkdir()
    variables["rules.best"] = 7
    with FileLock(project.user / "variables.lock"):
        rig.step()
        assert not project.saves.exists()
    rig.step()
    assert (saved(project)["rules.best"]["value"], rig.logged()) == (7, "")


def test_two_processes_on_one_folder_keep_each_others_keys(project):
    project.write('<variables><group name="tally"><int name="*">0</int></group></variables>', "tally.xml")
    code = "for n in range(25): variables[f'tally.{}{{n}}'] = n; assert variables.save()"
    children = [project.spawn(code.format(name)) for name in "ab"]
    for child in children:
        child.communicate()
    assert [child.returncode for child in children] == [0, 0]
    assert project.start().variables.group("tally") == {f"{name}{n}": n for name in "ab" for n in range(25)}


def test_a_program_that_never_stops_its_systems_saves_at_exit(project):
    child = project.spawn("variables['rules.best'] = 7")
    child.communicate()
    assert (child.returncode, saved(project)["rules.best"]["value"]) == (0, 7)


@posix_only
def test_a_change_survives_kill_9_one_frame_later(project):
    with project.spawn(
        "variables['rules.best'] = 7; rig.step(); import os; os.kill(os.getpid(), 9)"
    ) as child:
        assert child.wait() == -9
    assert project.start().variables["rules.best"] == 7


@posix_only
@pytest.mark.parametrize("saves", [3, 10, 17])
def test_kill_9_in_the_middle_of_saving_leaves_a_whole_file(project, saves):
    code = """
        for best in range(1, 10**9):
            variables["rules.best"], variables["account.name"] = best, f"{best} " * 20_000
            variables.save()
            print(best, flush=True)
    """
    with project.spawn(code) as child:
        told = [int(child.stdout.readline()) for _ in range(saves)]
        child.kill()
    rig = project.start()
    best = rig.variables["rules.best"]
    assert best >= told[-1]
    assert (rig.variables["account.name"], rig.logged()) == (f"{best} " * 20_000, "")
    rig.variables["rules.lives"] = 5
    assert rig.variables.save()


def test_a_saved_key_that_is_not_declared_is_named_and_comes_back_when_it_is(project):
    project.start().variables["rules.best"] = 7
    project.edit('"best"', '"record"')
    for score in 1, 2:
        rig = project.restart()
        rig.variables["rules.record"] = score
        assert rig.logged().count("rules.best") == 1
    project.edit('"record"', '"best"')
    assert project.restart().variables["rules.best"] == 7


def test_a_saved_value_that_its_reader_refuses_for_one_run_is_used_in_the_next(project):
    def refuse_ada(name):
        if name == "Ada":
            raise BadValueError("Not now")

    project.start().variables["account.name"] = "Ada"
    variables = project.restart().variables
    variables.follow("account.name", refuse_ada, lambda _: None)
    variables["rules.best"] = 1
    assert variables["account.name"] == "guest"
    assert project.restart().variables["account.name"] == "Ada"


def test_choosing_the_shipped_value_replaces_a_saved_one_that_does_not_fit(project):
    project.start().variables["preferences.volume"] = 1.0
    project.edit('max="1"', 'max="0.9"')
    project.restart().variables["preferences.volume"] = 0.8
    project.edit('max="0.9"', 'max="1"')
    assert project.restart().variables["preferences.volume"] == 0.8
