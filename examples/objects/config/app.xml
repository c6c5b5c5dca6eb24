<?xml version="1.0" encoding="utf-8"?>
<variables>
  <group name="app">
    <string name="id">coir-objects</string>
    <string name="title">Coir's game objects</string>
    <group name="design">
      <int name="width">960</int>
      <int name="height">540</int>
    </group>
  </group>
</variables>
