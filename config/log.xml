<?xml version="1.0" encoding="utf-8"?>
<variables>
  <group name="log">
    <string name="level">info</string>
    <group name="console">
      <string name="level">warning</string>
    </group>
    <group name="file">
      <string name="format">text</string>
      <int name="max_bytes">1000000</int>
      <int name="count">3</int>
    </group>
  </group>
</variables>
