<?xml version="1.0" encoding="utf-8"?>
<Sprite image="campfire0">
  <Loop animation="campfire"/>
  <Sprite image="glow" size="320 320" color="#5a3008" blend="add"/>
</Sprite>
