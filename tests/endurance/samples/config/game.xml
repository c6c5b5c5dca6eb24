<?xml version="1.0" encoding="utf-8"?>
<variables>
  <group name="features"><bool name="shop" doc="Shows the shop.">true</bool></group>
  <group name="preferences" player="true">
    <float name="volume" min="0" max="1">0.8</float>
    <string name="difficulty" choices="easy, normal, hard">normal</string>
    <int name="*" min="1" max="9" saved="false" secret="false">3</int>
  </group>
</variables>
