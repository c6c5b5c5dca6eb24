<?xml version="1.0" encoding="utf-8"?>
<variables>
  <group name="app">
    <string name="id">coir-demo</string>
    <string name="title">Lantern Night</string>
    <string name="background">#214449</string>
    <int name="frame_rate">60</int>
    <group name="design">
      <int name="width">720</int>
      <int name="height">1280</int>
      <string name="fit">show_all</string>
    </group>
    <group name="window">
      <bool name="fullscreen">false</bool>
      <bool name="vsync">true</bool>
    </group>
  </group>

  <group name="debugger">
    <bool name="visible">false</bool>
  </group>

  <group name="input">
    <group name="actions">
      <string name="flare">space pad_a</string>
    </group>
  </group>
</variables>
