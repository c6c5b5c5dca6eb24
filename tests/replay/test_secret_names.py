"""The names of secrets, in each place that masks."""

import json
from dataclasses import dataclass

import msgspec
import pytest
from hypothesis import given, strategies as st

from coir import EngineSystem
from coir.core.secret_names import looks_secret
from coir.replay.secrets import Secrets

SECRET = """
jwt JWT id_jwt JWTToken otp TOTP otpCode OTPCode auth X-Auth basic_auth authHeader auth_code oauth pin
PIN userPIN pin_code PINCode new_pin pin2 account.pin passcode cvv CVV2 card_cvc cardNumber bearer Bearer
ticket session_ticket authTicket sessionId session-id SESSIONID PHPSESSID sid csrf X-CSRF-Token pass
db_pass pw verification_code 2fa_code secretKey signing_key Set-Cookie new_pw confirmPW pass_word passWord
mnemonic wallet_mnemonic
""".split()  # noqa: SIM905
INNOCENT = """
author authority auth_server authenticated spin ping shipping pins pinned pin_count map_pin mapPin
map.pin minimap.pin network.pin network.endpoints.lobby.pin hotpot footprint otp_length flag_bearer
tickets golden_ticket player.ticket ticket_price season_pass passes side code room_code key card seed pwm
""".split()  # noqa: SIM905


def test_the_usual_names_are_secret_and_their_lookalikes_are_not():
    assert [name for name in SECRET + INNOCENT if looks_secret(name)] == SECRET


def test_the_log_masks_them_as_fields_and_in_text(tmp_path):
    with EngineSystem(render=False, user_dir=tmp_path) as engine:
        for name in SECRET + INNOCENT:
            value = "hidden" if name in SECRET else "plain"
            engine.logger.info(f"got {name.replace('.', '_')}={value}", reply={name: value})
    log = (tmp_path / "logs" / "all.log").read_text()
    assert (log.count("hidden"), log.count("plain")) == (0, 2 * len(INNOCENT))


def test_a_web_token_is_masked_under_any_name(engine):
    said = "sent eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln as bearer a1b2c3d4e5 to the bearer yesterday"
    assert engine.logger.masked(said) == "sent *** as bearer *** to the bearer yesterday"


def test_a_pin_blanks_no_other_number(engine):
    engine.variables["account.pin"], engine.variables["login.otp"] = "4821", "123456"
    said = "4821 gold, 91234567 steps, 0.123456 s, code 123456."
    assert engine.logger.masked(said) == "4821 gold, 91234567 steps, 0.123456 s, code ***."


@dataclass
class Arrived:
    body: bytes
    pin: int
    gold: int


@pytest.mark.parametrize("codec", [msgspec.msgpack, msgspec.json], ids=["msgpack", "json"])
def test_a_recording_masks_them_and_keeps_equal_numbers_of_other_names(rig, codec):
    texts = {name: f"hidden {number}." for number, name in enumerate(SECRET)}
    kept = {"gold": 4821, "level": "123", "token": 3, "author": "Ann Smith", "map": {"pin": 2}}
    body = codec.encode([texts, {"pin": 4821, "cvv": "123", "otp": 987654}, kept])

    def main(engine):
        engine.inbox.register(Arrived)
        engine.events.on(Arrived, (heard := []).append)
        engine.inbox.put(Arrived(body, 4821, 4821))
        return heard

    with rig.record() as engine:
        main(engine)
        engine.step()
    assert not rig.holds("hidden")
    with rig.replay(main) as (_, [heard]):
        assert codec.decode(heard.body)[1:] == [{"pin": 1000, "cvv": "xxx", "otp": 100000}, kept]
        assert (heard.pin, heard.gold) == (1000, 4821)


@pytest.mark.parametrize("name", SECRET)
def test_a_packet_with_only_that_name_is_searched(name):
    (secrets := Secrets()).search(packet := json.dumps({name: "hunter22"}).encode())
    assert json.loads(secrets.masked(packet)) == {name: "xxxxxxxx"}


@given(st.integers(100, 2**64 - 1))
def test_a_masked_number_leaves_its_packet_as_long_as_it_was(number):
    for codec in msgspec.msgpack, msgspec.json:
        (secrets := Secrets()).search(packet := codec.encode({"otp": number, "after": 1}))
        masked = secrets.masked(packet)
        assert (len(masked), codec.decode(masked)["after"]) == (len(packet), 1)
        assert codec.decode(masked)["otp"] in (128, 256, 2**16, 2**32, 10 ** (len(str(number)) - 1))


@pytest.mark.parametrize(
    "said",
    [
        "auth=('ann', 'hunter2') next",
        'auth: {"user": "ann", "more": {"key": "hunter2"}} next',
        "Authorization: Token hunter2 next",
        "Cookie: theme=dark; id=hunter2 next",
    ],
)
def test_a_value_of_several_parts_is_masked_whole(engine, said):
    assert engine.logger.masked(said).endswith(("=*** next", ": *** next"))
    assert "hunter2" not in engine.logger.masked(said)


def test_a_secret_is_found_inside_a_map_of_that_name():
    (secrets := Secrets()).search(data := {"auth": {"status": "granted", "key": "hunter22"}, "key": "escape"})
    assert secrets.masked(data) == {"auth": {"status": "granted", "key": "xxxxxxxx"}, "key": "escape"}


def test_a_games_own_pin_and_token_are_replayed_as_they_were(rig):
    values = {"board.pin": 3, "board.token": 12, "route.pin": (3.5, 400)}
    with rig.record(overrides=values | {"account.pin": 4821}) as engine:
        engine.step()
    with rig.replay() as (engine, _):
        assert [engine.variables[key] for key in (*values, "account.pin")] == [3, 12, [3.5, 400], 1111]


def test_a_recording_masks_them_in_the_saves_that_it_starts_from(rig):
    with EngineSystem(render=False, user_dir=rig.user_dir) as engine:
        engine.saves.save(
            "main", {"jwt": "hunter22", 7: [{"pin": 4821, 8: (1, 2), "cvv": "123"}], "gold": 4821}
        )
    with rig.record() as engine:
        engine.step()
    with rig.replay() as (engine, _):
        masked = {"jwt": "xxxxxxxx", 7: [{"pin": 1000, 8: (1, 2), "cvv": "xxx"}], "gold": 4821}
        assert engine.saves.load("main") == masked


@dataclass
class Account:
    pin: int | None
    gold: int


def test_a_recording_masks_them_in_saved_objects(rig):
    with EngineSystem(render=False, user_dir=rig.user_dir) as engine:
        engine.saves.save("main", [Account(4821, 4821), Account(None, 7)])
    with rig.record() as engine:
        engine.step()
    with rig.replay() as (engine, _):
        assert engine.saves.load("main", list[Account]) == [Account(1000, 4821), Account(None, 7)]
