<?xml version="1.0" encoding="utf-8"?>
<Node name="hero">
  <Hero/>
  <Sprite name="light" image="glow" size="760 760" color="#4a3410" blend="add"/>
  <Sprite image="shadow" y="-44" scale="0.8"/>
  <Sprite name="body" image="hero0" scale="0.8"/>
</Node>
