<?xml version="1.0" encoding="utf-8"?>
<variables>
  <!-- Save this file while the game runs, and the change shows at once. -->
  <group name="features">
    <bool name="autoplay" doc="The game plays itself.">false</bool>
    <bool name="bats" doc="Fast monsters join the slow ones.">true</bool>
    <bool name="fireflies" doc="Particles drift over the clearing.">true</bool>
    <bool name="lantern" doc="A pool of light follows the hero.">true</bool>
    <bool name="online" doc="Accounts, the leaderboard and other players, from `coir serve`.">true</bool>
    <bool name="debugger" doc="F1 opens the overlay.">true</bool>
  </group>

  <group name="preferences">
    <bool name="shake" doc="The view jolts when the hero is hurt.">true</bool>
    <bool name="joystick" doc="Shows a stick to steer with.">false</bool>
  </group>

  <group name="account">
    <string name="name" doc="What the title screen calls the player."></string>
    <int name="best" min="0" doc="The player's highest score.">0</int>
  </group>
</variables>
