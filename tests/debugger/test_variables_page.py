import pytest

from coir import Node

CONFIG = {
    "config/game.xml": """
        <variables>
          <group name="features"><bool name="shop" doc="Opens the shop.">true</bool></group>
          <group name="account">
            <int name="lives" min="1" max="9">3</int>
            <string name="password">abc</string>
          </group>
        </variables>
    """
}


@pytest.fixture
def hand(play):
    return play(CONFIG).open("Variables")


def test_a_tap_flips_a_feature_at_once_and_says_where_it_came_from(hand):
    stall = Node(parent=hand.engine.scene, feature="features.shop")
    hand.choose("view", "Features")
    assert ("features.shop", "true", "shipped") in hand.rows("variables")
    hand.tap_row("variables", "features.shop", field=1)
    assert ("features.shop", "false", "set") in hand.rows("variables")
    assert hand["doc"].text == "Opens the shop.\nSet for this run only. Declared at game.xml:2."
    assert not stall.shown
    hand.tap(hand["reset"])
    assert stall.shown


@pytest.mark.parametrize(("saved", "later"), [(False, (3, "shipped")), (True, (5, "user"))])
def test_a_change_lasts_for_this_run_unless_it_is_saved(hand, play, saved, later):
    hand.type("LIVES", into=hand["search"])
    hand.tap_row("variables", "account.lives")
    hand.enter("5")
    hand.enter("50")
    assert hand.shows("The most it can be is 9")
    assert hand.engine.variables["account.lives"] == 5
    if saved:
        hand.tap(hand["save"])
    hand.engine.close()
    variables = play(CONFIG).engine.variables
    assert (variables["account.lives"], variables.source("account.lives")) == later


def test_secrets_are_masked_however_short_and_wherever_they_lie(hand):
    hand.engine.variables["run.login"] = {"user": "ann", "token": "xyz"}
    for search, row in ("account.pass", "account.password"), ("run.login", "run.login"):
        hand.enter(search, into="search")
        hand.tap_row("variables", row)
        assert hand.shows("***")
        assert (hand.shows("abc"), hand.shows("xyz")) == (False, False)


def test_a_key_that_lives_in_memory_keeps_its_type_and_can_go_while_it_is_edited(hand):
    variables = hand.engine.variables
    variables["run.gold"] = 30
    hand.choose("view", "Changed")
    hand.tap_row("variables", "run.gold")
    hand.enter("31")
    assert variables["run.gold"] == 31
    variables.reset("run.gold")
    hand.refresh()
    assert not hand.shows("run.gold")
