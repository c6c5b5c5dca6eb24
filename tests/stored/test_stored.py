"""Files that each version of a format wrote still open whole."""

import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pytest

from coir import Model
from coir.backends.desktop import user_folder
from coir.cli.packing.output import replacing
from coir.engine.project import Project, demo_folder
from coir.formats.saves import save
from coir.variables import save_file
from tests.stored import samples

HERE = Path(__file__).parent


def versions(name, newest):
    return pytest.mark.parametrize(
        "stored", [HERE / name / f"v{n + 1}" for n in range(newest)], ids=lambda it: it.name
    )


@pytest.fixture
def demo():
    yield (project := Project(demo_folder()))
    project.unload()


@dataclass
class World:
    fog: np.typing.NDArray[np.uint8]


@versions("save", save.FORMAT)
def test_saves_open_whole_and_again_after_they_are_saved_anew(stored, open_engine, tmp_path, demo):
    shutil.copytree(stored, tmp_path / "saves")
    engine = open_engine(render=False, user_dir=tmp_path)
    saves, player = engine.saves, demo.import_client("player").Player
    assert {slot.name: slot.summary for slot in saves.slots()}["typed"] == {"level": 3}
    assert np.array_equal(saves.load("model", Model).fog, samples.FOG)
    assert saves.load("model") == {"fog": samples.FOG.tolist()}
    assert repr(saves.load("model", World).fog) == repr(samples.FOG)
    assert saves.load("wide", default=None) == (None if stored.name == "v1" else samples.WIDE)
    for _ in range(2):
        assert repr(saves.load("typed", samples.Progress)) == repr(samples.Progress())
        assert repr(saves.load("plain")) == repr(samples.PLAIN)
        assert asdict(saves.load("progress", player)) == samples.PLAYER
        for slot, kind in ("typed", samples.Progress), ("plain", dict), ("progress", player):
            saves.save(slot, saves.load(slot, kind))
    assert [record for record in engine.logger.ring if record.level == "warning"] == []


def test_a_migration_and_a_load_with_no_class_get_the_same_from_every_version(open_engine, tmp_path):
    seen = []
    for stored in HERE.glob("save/v*"):
        shutil.copytree(stored, tmp_path / stored.name / "saves")
        saves = open_engine(render=False, user_dir=tmp_path / stored.name).saves
        seen.append(repr(saves.load("typed")))
        saves.migration(to=2)(lambda data: seen.append(repr(data)))
        assert saves.load("typed", samples.Progress) == samples.Progress()
    assert seen == [seen[0]] * 2 * save.FORMAT


@versions("variables", save_file.FORMAT)
def test_saved_variables_open_whole(stored, open_engine, game_folder, tmp_path):
    shutil.copytree(stored, tmp_path / "user")
    engine = open_engine(
        game_folder({"config/a.xml": samples.CONFIG}), render=False, user_dir=tmp_path / "user"
    )
    assert {name: engine.variables[f"preferences.{name}"] for name in samples.VARIABLES} == samples.VARIABLES


@versions("accounts", 1)
def test_the_demos_accounts_open_whole(stored, tmp_path, demo):
    accounts = samples.open_accounts(demo, shutil.copy(stored / "accounts.sqlite", tmp_path))
    found = accounts.name_of(accounts.log_in("ada", b"hash")), accounts.salt_of("Ada"), accounts.leaders()
    accounts.close()
    assert (*found[:2], [(rank.name, rank.points) for rank in found[2]]) == ("Ada", b"salt", [("Ada", 70)])


@versions("pack-record", 1)
def test_a_packed_game_is_recognised_and_replaced(stored, tmp_path):
    out = shutil.copytree(stored, tmp_path / "out")
    (out / "game").write_text("old")
    with replacing(out) as new:
        new.mkdir()
    assert not (out / "game").exists()


@versions("game-record", user_folder.FORMAT)
def test_a_user_folders_record_leads_its_game_to_it(stored, tmp_path):
    """The path in the record was changed to /games/chess, from where the game has been moved."""
    own = shutil.copytree(stored, tmp_path / "data" / "chess-2")
    (tmp_path / "chess/client").mkdir(parents=True)
    (tmp_path / "chess/client/main.py").write_bytes(b"def main(engine): pass")
    assert user_folder.claim_user_folder(tmp_path / "chess", "", tmp_path / "data/chess") == own
    assert json.loads((own / user_folder.RECORD).read_bytes())["path"] == (tmp_path / "chess").as_uri()
