<variables>
  <group name="app">
    <string name="id">coir-platformer</string>
    <string name="title">Fox Trot</string>
    <string name="background">#bfe9fb</string>
    <group name="design">
      <int name="width">1280</int>
      <int name="height">720</int>
      <string name="fit">fixed_height</string>
    </group>
  </group>
  <group name="input.actions">
    <string name="jump">space up w pad_a</string>
  </group>
</variables>
