<?xml version="1.0" encoding="utf-8"?>
<variables>
  <group name="app">
    <string name="id">coir-cocos2d-example</string>
  </group>
  <group name="preferences">
    <float name="speed" min="1" max="8" doc="How many kicks the ball could finish in a second.">3</float>
  </group>
  <group name="player">
    <int name="kicks" min="0" doc="How often the ball was sent.">0</int>
  </group>
</variables>
