from collections import namedtuple
from dataclasses import dataclass

import pytest


@dataclass
class Login:
    user: str
    password: str


@pytest.mark.parametrize(
    "fields",
    [
        {"password": "hunter2"},
        {"authToken": b"hunter2"},
        {"headers": [{"X-Api-Key": "hunter2"}]},
        {"login": Login("ann", 'it\'s "hunter2"')},
        {"login": namedtuple("Pair", "user password")("ann", "hunter2")},
        {"url": "tcp://ann:hunter2@host:9000"},
        {"url": "/login?user=ann&access_token=hunter2&v=2"},
        {"body": '{"user": "ann", "password": "a b hunter2"}'},
        {"header": "Authorization: Basic hunter2"},
        {"note": "sent Bearer hunter2hunter2"},
        {"exc_info": ValueError("refused password=hunter2")},
    ],
)
def test_what_looks_secret_is_masked_in_every_sink(project, rig, capsys, fields):
    rig.logger.info("hello", **fields)
    file = (project.user / "logs" / "all.log").read_text()
    for shown in (repr(rig.logger.ring), capsys.readouterr().err, file):
        assert "hunter2" not in shown
        assert "***" in shown


def test_ordinary_fields_are_left_alone(rig):
    fields = {"key": "space", "tokens": 5, "has_password": True, "url": "tcp://host:9000/?a=b", "passes": 2}
    rig.logger.info("hello", **fields)
    assert rig.logger.ring[0].fields == fields


def test_the_callers_own_data_is_not_changed(rig):
    login = {"password": "hunter2"}
    rig.logger.info("hello", login=login)
    assert login == {"password": "hunter2"}


def test_a_secret_variable_is_masked_wherever_it_appears(project):
    project.write('<variables><string name="invite" secret="true">open sesame</string></variables>', "a.xml")
    rig = project.start()
    rig.variables.watch(
        "account.token", lambda value: rig.logger.info("got", value=value, boxed=Login(value, ""))
    )
    rig.variables["account.token"] = "back\\slash"
    rig.variables["session.password"] = "hunter2"
    rig.logger.info("say open sesame", typed="hunter2!")
    assert not any(word in rig.logged() for word in ("sesame", "slash", "hunter2"))
    assert rig.logger.ring[-1].message == "say ***"


def test_a_secret_that_keeps_changing_pushes_no_other_out(rig, variables):
    variables["account.token"] = "hunter2"
    for number in range(500):
        variables["form.password"] = f"typed {number:03}"
    rig.logger.info("hunter2, typed 499, typed 498")
    assert rig.logger.ring[-1].message == "***, ***, ***"


def test_more_names_and_values_can_be_masked(rig, variables):
    variables["log.mask"] = "Email, phone"
    rig.logger.conceal("card", "4111-1111")
    rig.logger.info("paid with 4111-1111", email="ann@example.org", form="phone=555")
    record = rig.logger.ring[0]
    assert (record.message, record.fields) == ("paid with ***", {"email": "***", "form": "phone=***"})
