import textwrap

import pytest

from coir import ScriptError

LAYOUT = """
<Window script="{name}.lua" {attributes}>
  <Column>
    <Label id="title" text="Shop"/>
    <Label id="gold" text="{{gold}} gold"/>
    <Button id="buy" text="Buy" width="100" height="30"/>
  </Column>
</Window>
"""


class Game:
    """Writes scripted windows into a game's folder. `said` collects the payloads of the event "say"."""

    def __init__(self, engine, write):
        self.engine, self.gui, self.write = engine, engine.gui, write
        self.said = []
        engine.events.on("say", self.said.append)

    def add(self, code, name="shop", attributes=""):
        # On the first line, so that the line numbers are those of `code`.
        helper = "local function say(value) events.emit('say', value) end "
        layout = LAYOUT.format(name=name, attributes=attributes)
        code = helper + textwrap.dedent(code).lstrip("\n")
        self.write({f"assets/ui/{name}.xml": layout, f"scripts_lua/{name}.lua": code})

    def open(self, code, name="shop", attributes="", **args):
        self.add(code, name, attributes)
        return self.gui.open(name, **{"gold": 0} | args)

    def value(self, expression, **args):
        """What an expression gives in Lua, where `args` holds the keywords."""
        self.open(f"function on_open(args) say({expression}) end", **args).close()
        return self.said.pop()

    def failure(self, code):
        with pytest.raises(ScriptError) as caught:
            self.open(code)
        self.gui.close_all()
        return caught.value

    def step(self, seconds=0.0, frames=1):
        for _ in range(frames):
            self.engine.step(seconds)

    def stats(self):
        return self.engine.stats()["script"]


@pytest.fixture
def open_game(open_engine, game_folder):
    def start(strict=True, **variables):
        overrides = {"gui.transition_time": 0, "script.max_steps": 1_000_000, "script.memory_mb": 4}
        overrides |= {key.replace("__", "."): value for key, value in variables.items()}
        options = {"render": False, "size": (720, 1280), "strict": strict, "repeatable": True}
        return Game(open_engine(game_folder({}), overrides=overrides, **options), game_folder)

    return start


@pytest.fixture
def game(open_game):
    return open_game()


@pytest.fixture
def running_game(open_game):
    """Runs on after a fault, as a player's game does."""
    return open_game(strict=False)
