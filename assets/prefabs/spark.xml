<?xml version="1.0" encoding="utf-8"?>
<Sprite name="spark" image="bolt" z="10000">
  <Harm radius="16" push="80"/>
</Sprite>
