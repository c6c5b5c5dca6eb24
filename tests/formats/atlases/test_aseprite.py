"""Which frames an Aseprite tag plays, however the sheet was exported."""

import json

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from coir.formats.atlases.atlas_json import read_json_atlas

TAGS = {"idle": (0, 1), "run": (3, 5), "die": (6, 7)}
ENTRY = json.dumps({"frame": {"x": 0, "y": 0, "w": 1, "h": 1}, "duration": 100})


@pytest.fixture
def tags_of(tmp_path):
    """For each tag, the places of its frames in the file, or else its error."""

    def read(names, tags=TAGS, version="1.3.7"):
        pairs = tags.items() if isinstance(tags, dict) else tags
        meta = {"version": version, "frameTags": [{"name": n, "from": a, "to": b} for n, (a, b) in pairs]}
        frames = ", ".join(f'"{name}": {ENTRY}' for name in names)
        (tmp_path / "a.json").write_text(f'{{"frames": {{{frames}}}, "meta": {json.dumps(meta)}}}')
        atlas = read_json_atlas(tmp_path / "a.json")
        places = list(atlas.frames).index
        found = {name: list(map(places, each.frames)) for name, each in atlas.animations.items() if name}
        return found | {name: error.cause for name, error in atlas.animations.bad.items()}

    return read


def usual(numbers, stem="orc"):
    return [f"{stem} {number}.aseprite" for number in numbers]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sets(st.integers(0, 6)), st.sampled_from(["orc 2 {}.aseprite", "orc (body) {}.ase", "{}", "a:{:03}"])
)
def test_a_tag_plays_those_of_its_frames_that_were_exported(tags_of, kept, spelling):
    numbers = sorted({*kept, 7})
    found = tags_of(map(spelling.format, numbers))
    for name, (first, last) in TAGS.items():
        expected = [place for place, number in enumerate(numbers) if first <= number <= last]
        assert found[name] == expected if expected else "none of its frames" in found[name]


@pytest.mark.parametrize(
    "names",
    [
        usual(range(7)),
        ["orc"] * 8,
        [f"orc_{n}.png" for n in range(1, 9)],
        usual(range(8), "orc (body)") + usual(range(8), "orc (axe)"),
        ["idle0", "idle1", "2", "run0", "run1", "run2", "die0", "die1"],
    ],
    ids=["last is empty", "one name", "from 1", "split layers", "tag frames"],
)
def test_tags_hold_under_each_way_of_naming_frames(tags_of, names):
    assert tags_of(names) == {"idle": [0, 1], "run": [3, 4, 5], "die": [6, 7][: len(names) - 6]}


@pytest.mark.parametrize("spelling", ["orc #{} {}.aseprite", "{}_{}", "orc_{}_{}.aseprite"])
def test_split_tags_are_found_by_name_though_untagged_frames_are_gone(tags_of, spelling):
    names = [spelling.format(tag, n) for tag, (a, b) in TAGS.items() for n in range(b - a + 1)]
    assert tags_of(names) == {"idle": [0, 1], "run": [2, 3, 4], "die": [5, 6]}


@pytest.mark.parametrize("stem", ["orc #run", "orc"])
def test_a_tag_that_is_exported_alone_does_not_lend_its_frames(tags_of, stem):
    found = tags_of(usual(range(3), stem))
    assert found.pop("run") == [0, 1, 2]
    assert ["none of its frames" in cause for cause in found.values()] == [True, True]


def test_an_export_that_could_be_of_either_tag_is_refused(tags_of):
    found = tags_of(usual(range(3)), {"idle": (0, 1), "run": (2, 4), "die": (5, 7)})
    assert all("does not tell whose" in cause for cause in found.values())


def test_a_tag_spans_the_tags_inside_it(tags_of):
    names = ["attack_0", "hit_0", "attack_2"]
    assert tags_of(names, {"attack": (0, 2), "hit": (1, 1)}) == {"attack": [0, 1, 2], "hit": [1]}


def test_each_sprite_of_a_sheet_has_its_own_tags(tags_of):
    tags = {"walk": (0, 1), "hit": (2, 2), "fly": (0, 1)}
    found = tags_of(usual(range(3)) + usual(range(2), "bat"), tags)
    assert found == {"walk": [0, 1], "hit": [2], "fly": [3, 4]}


def test_an_old_aseprite_has_moved_the_tags_itself(tags_of):
    found = tags_of(usual([0, 1, 3, 4]), {"idle": (0, 1), "run": (2, 3)}, "1.2.25-x64")
    assert found == {"idle": [0, 1], "run": [2, 3]}


def test_a_bad_tag_says_why_and_affects_no_other(tags_of):
    tags = [("ok", (0, 3)), ("far", (2, 99)), ("back", (2, 1)), ("two", (0, 0)), ("two", (1, 1))]
    found = tags_of(usual(range(4)), [*tags, ("nan", (float("nan"), 1))])
    assert found["ok"] == [0, 1, 2, 3]
    for name, cause in {"far": "the last is 3", "back": "2 to 1", "two": "Two tags", "nan": "nan is"}.items():
        assert cause in found[name]
