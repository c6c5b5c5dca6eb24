<?xml version="1.0" encoding="utf-8"?>
<Node name="hero">
  <Hero/>
  <Sprite name="lantern" image="glow" size="640 640" color="#6b4a14" blend="add" feature="features.lantern"/>
  <Sprite image="shadow" y="-54"/>
  <Sprite name="body" image="hero0"/>
</Node>
