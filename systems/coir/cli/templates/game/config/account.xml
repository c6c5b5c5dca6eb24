<?xml version="1.0" encoding="utf-8"?>
<variables>
  <!-- Save this file while the game runs, and the change shows at once. -->
  <group name="features">
    <bool name="storms" doc="Storm clouds fall among the stars.">true</bool>
  </group>

  <!-- What the game writes here is saved for the player. -->
  <group name="account">
    <int name="best" min="0" doc="The most stars in one round.">0</int>
  </group>
</variables>
