import pytest

from coir import ScriptError
from tests.net.rig import MESSAGES, Chat, Login, Welcome


@pytest.fixture
def run_lua(server, open_engine, game_folder):
    def run(code):
        url = server.listen("tcp://127.0.0.1:0", session=True)
        endpoint = f'<string name="network.endpoints.lobby">{url}</string>'
        files = {
            "config/network.xml": f"<variables>{endpoint}</variables>",
            "assets/ui/login.xml": '<Window script="login.lua"/>',
            "scripts_lua/login.lua": f'function on_open() net.connect("lobby") {code} end',
        }
        engine, said = open_engine(game_folder(files), render=False, repeatable=True), []
        engine.net.register(MESSAGES)
        engine.events.on("say", said.append)
        engine.gui.open("login")
        return engine, said

    return run


def test_a_script_asks_sends_and_listens(server, run_lua):
    server.answer(Login, lambda peer, login: Welcome(login.account, [3, 1]))
    server.on(Chat, lambda peer, chat: peer.send(Chat(chat.text + "!")))
    engine, said = run_lua("""
        net.on_state("lobby", function(state) events.emit("say", state) end)
        net.on("Chat", function(chat) events.emit("say", chat.text) end)
        events.emit("say", wait(net.request("lobby", "Login", { account = "ann", password = "secret" })))
        events.emit("say", select(2, wait(net.request("lobby", "Chat", { text = "" }))))
        net.send("lobby", "Chat", { text = "hi" })
        net.send_latest("lobby", "Chat", { text = "there" }, { key = 1 })""")
    server.run_until(lambda: len(said) == 5, engine)
    assert said == ["up", {"name": "ann", "scores": [3, 1]}, "nothing answers Chat", "hi!", "there!"]

    engine.gui["login"].close()
    engine.step(1)
    engine.events.on(Chat, lambda chat: said.append("Python"))
    server.broadcast(Chat("late"))
    server.run_until(lambda: len(said) > 5, engine)
    assert said[5:] == ["Python"]


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        ('"lobby", "Chat", { text = 5 }', "Expected `str`, got `int`"),
        ('"lobby", "Chat", { txt = "" }', "Did you mean 'text'"),
        ('"lobby", "Chat"', "missing required field `text`"),
        ('"lobby", "Caht"', "Did you mean 'Chat'"),
        ('"world", "Chat"', "no link named 'world'"),
    ],
)
def test_a_wrong_message_is_refused_at_its_line(run_lua, call, complaint):
    with pytest.raises(ScriptError, match=rf"login\.lua:1: .*{complaint}"):
        run_lua(f"net.send({call})")


def test_a_wait_ends_when_its_request_is_cancelled(server, run_lua):
    engine, said = run_lua("""
        local request = net.request("lobby", "Chat", { text = "" })
        spawn(function() events.emit("say", select(2, wait(request))) end)
        request:cancel()""")
    engine.step()
    assert said == ["cancelled"]
