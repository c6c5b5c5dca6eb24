<?xml version="1.0" encoding="utf-8"?>
<Sprite image="slime0" scale="0">
  <Monster/>
  <Sprite name="shadow" image="shadow" z="-1"/>
</Sprite>
