<?xml version="1.0" encoding="utf-8"?>
<variables>
  <group name="app">
    <string name="id">my-project-00000000</string>
    <string name="title">My Project</string>
    <string name="background">#14122e</string>
    <group name="design">
      <int name="width">720</int>
      <int name="height">1280</int>
    </group>
  </group>
</variables>
