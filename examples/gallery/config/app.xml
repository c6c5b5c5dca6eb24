<?xml version="1.0" encoding="utf-8"?>
<variables>
  <group name="app">
    <string name="id">coir-gallery</string>
    <string name="title">Coir's widgets</string>
    <!-- The height is always 1280 units and the width follows the window: resize it. -->
    <group name="design">
      <int name="width">720</int>
      <int name="height">1280</int>
      <string name="fit">fixed_height</string>
    </group>
  </group>
</variables>
