<?xml version="1.0" encoding="utf-8"?>
<Sprite image="spark" z="10000">
  <Sprite image="glow" color="#ffb02e" blend="add" z="-1"/>
</Sprite>
