<?xml version="1.0" encoding="utf-8"?>
<!-- Makes room for a hero who was bitten. -->
<Prefab source="flare" name="shove" fill="#ff5d7330" stroke="#ff9d94">
  <Harm damage="1"/>
</Prefab>
