<Prefab source="hive" fill="#4d8a4a" stroke="#24451f">
  <Hive bees="600"/>
  <Label name="sign" italic="true"/>
</Prefab>
