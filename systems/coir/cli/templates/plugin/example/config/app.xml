<?xml version="1.0" encoding="utf-8"?>
<variables>
  <group name="app">
    <string name="id">my-project-example-00000000</string>
    <string name="title">My Project</string>
    <string name="background">#151a2e</string>
    <group name="design">
      <int name="width">1280</int>
      <int name="height">720</int>
    </group>
  </group>

  <group name="plugins">
    <bool name="my_project">true</bool>
  </group>
</variables>
