<variables>
  <group name="app">
    <string name="id">coir-match3</string>
    <string name="title">Gem Cave</string>
    <group name="design">
      <int name="width">720</int>
      <int name="height">1280</int>
    </group>
  </group>
</variables>
