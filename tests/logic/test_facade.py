import gc
from copy import deepcopy
from dataclasses import asdict, dataclass, field

import pytest

from coir import (
    STOP,
    BadValueError,
    Command,
    Flow,
    IWindow,
    Mediator,
    ObservableList,
    Proxy,
    RunawayError,
    UnknownNameError,
    UsageError,
    interest,
)

SHOP = """
    <Window cached="true">
      <Label id="gold" text="{player.gold} of {player.name}"/>
      <Button id="buy" width="60" height="30" on-click="shop.buy"/>
    </Window>"""


@pytest.fixture
def engine(open_engine, game_folder):
    return open_engine(game_folder({"assets/ui/shop.xml": SHOP}), render=False)


@dataclass
class PlayerProxy(Proxy):
    name: str = "Ann"
    gold: int = 10


class Listening(Mediator):
    def on_register(self):
        self.heard = []

    @interest("player.gold", "coin")
    def hear(self, payload):
        self.heard.append(payload)

    def on_remove(self):
        self.heard.append("removed")


class Buy(Command):
    def execute(self, payload):
        self.facade[PlayerProxy].gold -= 3


@pytest.fixture
def player(engine):
    return engine.facade.register(PlayerProxy())


def test_a_click_runs_a_command_that_changes_a_proxy_that_a_layout_and_a_mediator_follow(
    engine, pilot, player
):
    engine.facade.bind("shop.buy", Buy)
    shop = engine.facade.register(type("ShopMediator", (Listening,), {"opens": "shop"})())
    pilot.tap("shop/buy")
    assert (shop.window["gold"].text, shop.heard) == ("7 of Ann", [7])
    assert (engine.facade["shop"], engine.facade["player"]) == (shop, player)
    assert engine.stats()["facade"] == {"proxies": 1, "mediators": 1, "commands": 1}


def test_a_proxy_announces_real_changes_and_edits_of_its_lists_until_it_is_removed(engine):
    @dataclass
    class Bag(Proxy):
        items: ObservableList = field(default_factory=ObservableList)
        size: int = 1

    bag, heard = engine.facade.register(Bag()), []
    engine.events.on("bag.*", heard.append)
    old = bag.items
    old.append("key")
    bag.size = bag._secret = 1
    bag.items = ObservableList()
    old.append("stale")
    bag.items.append("map")
    engine.facade.remove(Bag)
    engine.facade.remove(bag)
    bag.size = 2
    assert (heard, "bag" in engine.facade, "bag" in vars(engine.gui.data)) == (["items"] * 3, False, False)


def test_the_facade_is_no_part_of_a_proxy_s_data(engine, player):
    assert vars(deepcopy(player)) == vars(player) == asdict(player) == {"name": "Ann", "gold": 10}
    assert player.engine is engine


@pytest.mark.parametrize("ending", ["remove", "close", "flow"])
def test_a_mediator_and_its_window_end_together(engine, player, ending):
    engine.flows.run(Flow)
    shop = engine.facade.register(type("Shop", (Listening,), {"opens": "shop"})())
    timer = engine.after(1, print, owner=shop)
    {"remove": lambda: engine.facade.remove("shop"), "close": shop.window.close, "flow": engine.flows.pop}[
        ending
    ]()
    player.gold = 0
    assert (shop.heard, shop.window.is_open, timer.alive) == (["removed"], False, False)
    assert list(engine.facade) == ["player"]


def test_a_window_is_its_own_mediator_each_time_that_it_is_open(engine):
    engine.gui.register("shop", type("Shop", (IWindow, Listening), {}))
    for coin in 1, 2:
        window = engine.gui.open("shop")
        assert engine.facade["shop"] is window
        engine.events.emit("coin", coin)
        window.close()
        engine.events.emit("coin", 9)
        assert window.heard == [coin, "removed"]


def test_a_covered_flow_s_mediators_and_commands_rest_and_its_proxies_do_not(engine, pilot):
    flow, facade = engine.flows.run(Flow), engine.facade
    player, resting = facade.register(PlayerProxy(), owner=flow), facade.register(Listening(), owner=flow)
    facade.bind("shop.buy", Buy, owner=flow)
    timer = engine.after(0.1, print, owner=resting)
    awake = facade.register(Listening(), owner=engine.flows.push(Flow))
    engine.events.emit("shop.buy")
    player.gold += 1
    pilot.wait(0.2)
    assert (resting.heard, awake.heard, timer.alive) == ([], [11], True)
    engine.flows.pop()
    engine.events.emit("shop.buy")
    engine.flows.pop()
    assert (resting.heard, list(facade)) == ([8, "removed"], [])


def test_an_override_keeps_its_interests_and_can_be_async_or_remove_itself(engine):
    class Once(Listening):
        async def hear(self, payload):
            self.heard.append(await self.engine.wait("go"))
            self.facade.remove(self)

    once = engine.facade.register(Once())
    for event in "coin", "coin", "go":
        engine.events.emit(event, event)
    assert once.heard == ["go", "removed"]


def test_commands_run_in_order_wait_for_each_other_and_can_stop(engine):
    log = []

    class Ask(Command):
        async def execute(self, item):
            return None if await self.engine.wait("answer") else STOP

    class Purchase(Command):
        steps = Ask, lambda item: log.append(f"paid for {item}")

    engine.facade.bind("buy", log.append, Purchase, lambda _: log.append("thanks"))
    for item, answer in ("hat", False), ("cap", True):
        engine.events.emit("buy", item)
        engine.events.emit("answer", answer)
    engine.events.emit("buy", "fez")
    engine.facade.unbind("buy")
    engine.events.emit("answer", True)
    engine.events.emit("buy", "wig")
    assert log == ["hat", "cap", "paid for cap", "thanks", "fez"]


@pytest.mark.filterwarnings(
    "ignore:coroutine .* was never awaited"
)  # The stack may end between any two calls.
def test_a_fault_skips_the_rest_and_a_cycle_is_stopped(lenient):
    lenient.facade.bind("buy", lambda _: 1 / 0, pytest.fail)
    lenient.events.emit("buy")
    assert lenient.faults.count == 1
    lenient.facade.bind("echo", *[lambda _: lenient.events.emit("echo")] * 2)
    with pytest.raises(RunawayError):
        lenient.events.emit("echo")
    gc.collect()


def test_each_engine_has_its_own_facade_and_empties_it_at_the_close(engine, lenient, player):
    mediator = engine.facade.register(Listening())
    assert list(lenient.facade) == []
    engine.close()
    assert mediator.heard == ["removed"]


def test_mistakes_leave_nothing_registered(engine, player):
    facade = engine.facade
    with pytest.raises(UnknownNameError, match="Did you mean 'player'"):
        facade["playr"]
    for part, name in (player, "twin"), (PlayerProxy(), None), (PlayerProxy(), "tables"):
        with pytest.raises(UsageError, match="already"):
            facade.register(part, name=name)
    for mistake in (
        lambda: facade.register(PlayerProxy),
        lambda: facade.register(PlayerProxy(), name="a.b"),
        lambda: facade.bind("buy"),
        lambda: facade.bind("buy", Buy()),
        lambda: facade.bind(5, Buy),
        lambda: interest(print),
    ):
        with pytest.raises(BadValueError):
            mistake()
    assert engine.stats()["facade"] == {"proxies": 1, "mediators": 0, "commands": 0}


@dataclass
class Purse(Proxy):
    gold: int = 0


def test_a_registered_proxy_is_saved_and_loaded_as_its_class(engine):
    engine.saves.save("purse", engine.facade.register(Purse(30)))
    assert engine.saves.load("purse", Purse) == Purse(30)


def test_a_part_is_in_one_engine_at_a_time(engine, open_engine):
    other = open_engine(render=False)
    for part in Proxy(), Mediator():
        engine.facade.register(part)
        with pytest.raises(UsageError, match="registered already"):
            other.facade.register(part)
        other.facade.remove(part)
        assert (part in engine.facade, part in other.facade) == (True, False)
        engine.facade.remove(part)
        assert other.facade.register(part).engine is other
