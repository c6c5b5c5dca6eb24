<?xml version="1.0" encoding="utf-8"?>
<!-- Lies over the world, and does not move with it. -->
<Node name="sky" position="360 640">
  <Sprite image="vignette" size="724 1284"/>
  <Particles name="fireflies" feature="features.particles" position-variance="360 640" rate="7" life="4"
             speed="22" speed-variance="14" start-size="0" end-size="30" start-color="#e4ff7a" end-color="#e4ff7a00"/>
  <Rectangle name="wash" size="724 1284" opacity="0"/>
</Node>
