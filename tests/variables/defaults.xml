<variables>
  <group name="app" closed="true">
    <string name="title" doc="The window's title.">Coir</string>
    <int name="fps" min="1" max="240">60</int>
    <group name="design" closed="true">
      <string name="fit" choices="show_all, no_border, fixed_width">show_all</string>
    </group>
  </group>
  <group name="input" closed="true">
    <group name="actions"/>
  </group>
  <group name="features">
    <bool name="debugger">true</bool>
  </group>
</variables>
