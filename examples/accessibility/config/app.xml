<?xml version="1.0" encoding="utf-8"?>
<variables>
  <group name="app">
    <string name="title">The vault</string>
    <string name="background">#151a2e</string>
    <group name="design">
      <int name="width">960</int>
      <int name="height">720</int>
    </group>
  </group>

  <group name="plugins">
    <bool name="accessibility">true</bool>
  </group>
</variables>
