<?xml version="1.0" encoding="utf-8"?>
<variables>
  <!-- Where a game keeps its server's address. The demo plays offline. -->
  <group name="network">
    <string name="host">127.0.0.1</string>
    <int name="port" min="1" max="65535">9000</int>
  </group>
</variables>
