<?xml version="1.0" encoding="utf-8"?>
<Sprite name="wisp" image="wisp" z="10000">
  <Harm radius="30" push="150"/>
</Sprite>
