import asyncio
import gc
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from coir import (
    AssetError,
    BadValueError,
    Camera,
    EnteredBackground,
    EnteredForeground,
    Node,
    Owner,
    SoundFinished,
    UnknownNameError,
    UsageError,
)
from coir.core.lifetime import Finalizer
from coir.core.protocols import FilesSaved


def figures(engine, *keys):
    return tuple(engine.stats()["sound"][key] for key in keys)


def names(engine):
    return [voice.name for voice in engine.sound.voices]


def test_voices_share_one_copy_which_is_released_at_zero(game):
    assert figures(game, "loaded", "device") == (0, None)
    first, second = game.sound.play("hit.ogg"), game.sound.play("hit.ogg", pitch=2)
    assert figures(game, "loaded", "cached", "voices", "bytes", "device") == (1, 0, 2, 88_200, "null")
    first.stop()
    first.stop()
    assert figures(game, "loaded", "cached") == (1, 0)
    second.stop()
    assert figures(game, "loaded", "cached") == (0, 1)
    game.variables["sound.unused_mb"] = 0
    assert figures(game, "loaded", "cached", "bytes") == (0, 0, 0)


def test_a_cached_sound_is_not_decoded_again(game, folder):
    game.sound.play("hit.ogg").stop()
    (folder / "assets" / "hit.ogg").write_bytes(b"spoilt")
    assert game.sound.play("hit.ogg").alive


def test_the_end_of_a_sound_enters_through_the_inbox(game):
    heard = []
    game.events.on(SoundFinished, heard.append)
    voice = game.sound.play("hit.ogg", on_finished=lambda: heard.append(voice.alive))
    for _ in range(29):
        game.step()
    assert not game.inbox
    game.step()
    assert (len(game.inbox), voice.alive) == (1, True)
    game.step()
    assert heard == [False, SoundFinished(voice.id, "hit.ogg")]


def test_stopping_as_it_finishes_is_harmless_and_tells_nobody(game):
    heard = []
    game.events.on(SoundFinished, heard.append)
    old = game.sound.play("blip.wav", on_finished=lambda: heard.append("old"))
    game.step(1)
    old.stop()
    new = game.sound.play("tone.wav")
    game.step()
    for call in old.stop, old.pause, old.resume, lambda: old.fade_to(0, 1), lambda: old.stop(1):
        call()
    old.volume = 0
    assert (heard, new.level, figures(game, "loaded")) == ([], 1, (1,))


def test_a_callback_can_stop_everything_and_play_again(game):
    def again():
        game.sound.stop_all()
        game.sound.play("tone.wav")

    voices = [game.sound.play("blip.wav", on_finished=again) for _ in range(3)]
    game.step(0.1)
    game.step()
    assert names(game) == ["tone.wav"]
    assert not any(voice.alive for voice in voices)


def test_a_voice_ends_with_its_owner_and_never_starts_for_a_dead_one(game):
    node = Node(parent=game.scene)
    voice = game.sound.play("tone.wav", loop=True, owner=node)
    node.destroy()
    assert not voice.alive
    assert not game.sound.play("hit.ogg", owner=node).alive
    assert figures(game, "voices", "loaded") == (0, 0)


def test_fades_run_in_real_time_and_wait_with_their_voice(game):
    game.clock.scale = 0
    voice = game.sound.play("tone.wav", loop=True, fade=1, volume=0.8)
    assert voice.level == 0
    game.step(0.25)
    voice.pause()
    game.step(5)
    voice.resume()
    assert (voice.level, voice.time) == pytest.approx((0.2, 0.25))
    game.step(0.75)
    voice.fade_to(0.4, 2)
    game.step(1)
    assert voice.level == pytest.approx(0.6)
    voice.volume = 1
    voice.stop(fade=1)
    voice.stop(fade=9)
    game.step(0.5)
    assert voice.level == pytest.approx(0.5)
    game.step(0.5)
    assert not voice.alive


def test_pitch_variation_is_seeded_and_does_not_advance_the_games_random_numbers(open_engine, folder):
    def pitches(seed):
        engine = open_engine(folder, render=False, overrides={"app.seed": seed})
        state = engine.random.getstate()
        played = [engine.sound.play("blip.wav", pitch_variation=0.1).pitch for _ in range(20)]
        assert engine.random.getstate() == state
        return played

    assert pitches(1) == pitches(1) != pitches(2)
    assert 0.9 <= min(pitches(1)) < 1 < max(pitches(1)) <= 1.1


def test_buses_follow_preferences_that_are_saved(open_engine, folder, tmp_path):
    with open_engine(folder, render=False, user_dir=tmp_path / "user") as game:
        shot, music = game.sound.play("tone.wav"), game.sound.play_music("song.flac")
        game.variables["preferences.master_volume"] = 0.5
        game.sound.buses["music"].volume = 0.5
        game.sound.buses["effects"].gain = 0.2
        assert (shot.level, music.level) == pytest.approx((0.1, 0.25))
        game.variables["preferences.muted"] = True
        assert (shot.level, music.level) == (0, 0)
        game.variables["preferences.muted"] = False
    again = open_engine(folder, render=False, user_dir=tmp_path / "user")
    assert (again.sound.play("tone.wav").level, again.sound.play_music("song.flac").level) == (0.5, 0.25)


def test_a_game_may_declare_a_bus_volume_itself(open_engine, folder, game_folder):
    declared = '<variables><float name="preferences.music_volume">0.3</float></variables>'
    game = open_engine(game_folder({"config/account.xml": declared}), render=False)
    assert game.sound.play_music("song.flac").level == 0.3
    with pytest.raises(BadValueError):
        game.sound.buses["music"].volume = 2


def test_the_games_pause_holds_only_the_effects_that_were_playing(game):
    play = game.sound.play
    voices = [play("tone.wav"), play("tone.wav", bus="interface"), game.sound.play_music("song.flac")]
    game.pause()
    voices.append(play("tone.wav"))
    assert [voice.paused for voice in voices] == [True, False, False, False]
    game.step(3)
    game.step()
    game.resume()
    assert [voice.level for voice in voices] == [1, 0, 1, 0]


def test_the_background_holds_all_and_undoes_no_other_pause(game):
    music, held = game.sound.play_music("song.flac"), game.sound.play("tone.wav")
    held.pause()
    game.events.emit(EnteredBackground())
    shot, loop = game.sound.play("blip.wav"), game.sound.play("blip.wav", loop=True)
    assert (music.paused, shot.alive, loop.paused) == (True, False, True)
    game.events.emit(EnteredForeground())
    assert (music.paused, held.paused, loop.paused) == (False, True, False)
    game.variables["sound.pause_in_background"] = False
    game.events.emit(EnteredBackground())
    assert not music.paused


def test_a_bus_pauses_and_stops_its_own_voices(game):
    shot, music = game.sound.play("tone.wav"), game.sound.play_music("song.flac")
    game.sound.buses["music"].pause()
    game.sound.buses["master"].pause()
    game.sound.buses["master"].resume()
    assert (shot.paused, music.paused, game.sound.buses["music"].paused) == (False, True, True)
    game.sound.buses["effects"].stop()
    assert names(game) == ["song.flac"]


def test_the_lowest_priority_is_stolen_first_then_the_oldest_and_a_loop_last(game):
    game.variables["sound.max_voices"] = 3
    game.sound.play_music("song.flac")
    game.sound.play("tone.wav", loop=True)
    game.sound.play("hit.ogg", priority=1)
    game.sound.play("blip.wav")
    game.sound.play("ramp.flac")
    assert not game.sound.play("blip.wav", priority=-1).alive
    assert names(game) == ["song.flac", "tone.wav", "hit.ogg", "ramp.flac"]
    assert figures(game, "stolen", "refused", "loaded") == (1, 1, 3)


def test_a_limit_counts_the_voices_of_one_name(game):
    game.sound.play("tone.wav")
    shots = [game.sound.play("hit.ogg", limit=2) for _ in range(4)]
    assert [shot.alive for shot in shots] == [False, False, True, True]
    assert len(names(game)) == 3


def test_what_a_stolen_voice_plays_as_it_ends_keeps_to_the_limit(game):
    game.variables["sound.max_voices"] = 1
    Finalizer(lambda: game.sound.play("blip.wav"), game.sound.play("tone.wav"))
    game.sound.play("hit.ogg", priority=1)
    assert names(game) == ["hit.ogg"]


def test_a_change_of_music_cross_fades(game):
    old = game.sound.play_music("song.flac")
    assert game.sound.play_music("song.flac") is old
    skipped, new = game.sound.play_music("hit.ogg", fade=1), game.sound.play_music("tone.wav", fade=1)
    game.step(0.25)
    assert (old.level, new.level, skipped.alive, game.sound.music) == (0.75, 0.25, False, new)
    game.step(0.75)
    assert (old.alive, new.level, figures(game, "loaded", "streams")) == (False, 1, (0, 1))
    for name in ("song.flac", "tone.wav") * 10:
        game.sound.play_music(name, fade=60)
        game.step()
    assert figures(game, "streams") == (4,)
    game.sound.stop_music()
    assert game.sound.music is None


def test_music_that_is_missing_leaves_the_old_playing(game):
    old = game.sound.play_music("song.flac")
    with pytest.raises(AssetError, match=r"Did you mean 'song\.flac'"):
        game.sound.play_music("sogn.flac")
    assert game.sound.music is old


def test_distance_is_measured_in_three_dimensions_from_the_listener(game):
    game.sound.listener = hero = Node(position=(100, 100), parent=game.scene)
    voice = game.sound.play("tone.wav", at=(100, 100, 150), near=100, far=200)
    assert voice.level == 0.25
    hero.position = (300, 100)
    game.step()
    assert voice.level == 0
    voice.at = None
    assert voice.level == 1


def test_the_listener_is_the_middle_of_the_screen_unless_it_is_set(game):
    assert game.sound.play("tone.wav", at=(100, 50), near=1, far=2).level == 1
    camera = Camera(focus=(5000, 0), parent=game.scene)
    assert game.sound.play("tone.wav", at=Node(position=(5000, 0), parent=camera)).level == 1
    assert game.sound.play("tone.wav", at=(100, 50)).level == 0


def test_a_sound_stays_where_its_node_died_but_a_loop_ends(game):
    slime = Node(position=(7, 8), parent=game.scene)
    pop, hum = game.sound.play("tone.wav", at=slime), game.sound.play("tone.wav", at=slime, loop=True)
    slime.destroy()
    Node(position=(900, 900), parent=game.scene)
    game.step()
    assert (pop.alive, pop.at, hum.alive) == (True, (7, 8, 0), False)


def test_a_players_game_logs_a_missing_sound_once_and_goes_on(open_engine, folder):
    game = open_engine(folder, render=False, strict=False)
    assert not any(game.sound.play("hti.ogg").alive for _ in range(3))
    assert game.faults.count == 1
    assert "Did you mean 'hit.ogg'?" in game.faults.recent[0]


def test_a_sound_that_was_missing_plays_once_its_file_is_saved(open_engine, folder):
    game = open_engine(folder, render=False, strict=False)
    assert not game.sound.play("new.ogg").alive
    (saved := folder / "assets" / "new.ogg").write_bytes((folder / "assets" / "hit.ogg").read_bytes())
    game.inbox.put(FilesSaved((saved,)))
    game.step()
    assert game.sound.play("new.ogg").alive


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"volume": 80}, BadValueError, "most it can be is 1"),
        ({"pan": float("nan")}, BadValueError, "pan cannot be nan"),
        ({"bus": "efects"}, BadValueError, "Did you mean 'effects'"),
        ({"loops": True}, UnknownNameError, "Did you mean 'loop'"),
        ({"at": (1, 2, 3, 4)}, BadValueError, "not a place"),
        ({"on_finished": 3}, BadValueError, "not callable"),
        ({"on_finished": asyncio.sleep}, BadValueError, "is async"),
        ({"owner": "me"}, BadValueError, "cannot be an owner"),
    ],
)
def test_a_bad_option_is_refused_and_leaves_nothing(game, options, error, words):
    with pytest.raises(error, match=words):
        game.sound.play("hit.ogg", **options)
    assert figures(game, "voices", "loaded") == (0, 0)


def test_music_refuses_what_a_stream_cannot_do(game):
    with pytest.raises(UnknownNameError, match="Music has no option 'pitch'"):
        game.sound.play_music("song.flac", pitch=2)
    with pytest.raises(UsageError, match="has no pan"):
        game.sound.play_music("song.flac").pan = 1


def test_an_unknown_device_is_refused(game):
    with pytest.raises(BadValueError, match="Did you mean 'sdl'"):
        game.variables["sound.device"] = "sdl2"


def test_switching_the_system_off_ends_its_voices(game):
    sound = game.sound
    voice = sound.play("tone.wav")
    game.variables["systems.sound"] = False
    assert not voice.alive
    assert not sound.play("tone.wav").alive
    game.variables["systems.sound"] = True
    assert game.sound.play("tone.wav").level == 1


@pytest.mark.parametrize("device", ["null", "sdl"])
def test_ten_thousand_plays_leave_voices_and_memory_flat(output, game, device):
    def resident():
        statm = Path("/proc/self/statm")
        return int(statm.read_text().split()[1]) * 4096 if statm.exists() else 0

    def play(count):
        for n in range(count):
            game.sound.play("blip.wav", pitch_variation=0.1 * (n % 10 == 0), at=(n % 50, 0), owner=owner)
            if n % 50 == 0:
                game.step()
                assert figures(game, "voices")[0] <= 32
        game.sound.stop_all()
        game.step()
        gc.collect()
        return sys.getallocatedblocks(), resident()

    owner, game.variables["sound.device"] = Owner(), device
    (blocks, memory), (later_blocks, later_memory) = play(500), play(10_000)
    assert later_blocks - blocks < 1000
    assert later_memory - memory < 2**20
    assert figures(game, "voices", "loaded", "cached", "device") == (0, 0, 1, device)


def test_no_order_of_calls_breaks_the_counts(game):
    sound = game.sound
    game.variables["sound.max_voices"] = 3
    calls = [
        lambda: sound.play("blip.wav"),
        lambda: sound.play("hit.ogg", loop=True, fade=0.2),
        lambda: sound.play_music("song.flac", fade=0.2),
        lambda: sound.play_music("blip.wav", loop=False),
        lambda: [voice.pause() for voice in sound.voices[:1]],
        lambda: [voice.resume() for voice in sound.voices],
        lambda: sound.stop_all(fade=0.2),
        lambda: game.step(0.15),
        game.pause,
        game.resume,
        sound.buses["master"].pause,
        sound.buses["master"].resume,
    ]

    @settings(max_examples=60)
    @given(st.lists(st.sampled_from(calls), max_size=30))
    def check(script):
        for call in script:
            call()
            effects = [voice for voice in sound.voices if voice.bus == "effects"]
            assert len(effects) <= 3
            assert sum(voice.bus == "music" for voice in sound.voices) <= 4
            assert figures(game, "loaded") == (len({voice.name for voice in effects}),)
        sound.stop_all()
        sound.buses["master"].resume()
        assert figures(game, "voices", "streams", "loaded") == (0, 0, 0)

    check()


def test_a_games_own_device_is_given_each_sound_and_its_mix(game, folder):
    from coir.sound.device import Channel, Device, Mix

    played = []

    class Silence(Channel):
        finished = False

    class Mine(Device):
        lost = False

        def play(self, source, mix, **options):
            played.append((source, mix))
            return Silence()

    game.sound.devices.register("mine", lambda now: Mine())
    game.variables["sound.device"] = "mine"
    game.sound.play("tone.wav", volume=0.5)
    game.sound.play_music("song.flac")
    (clip, mix), (music, _) = played
    assert (clip.samples.shape, mix, music.path) == ((44_100, 2), Mix(0.5), folder / "assets" / "song.flac")
