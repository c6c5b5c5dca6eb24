<variables>
  <group name="account">
    <int name="taps">0</int>
  </group>
</variables>
