<?xml version="1.0" encoding="utf-8"?>
<Particles name="splashes" feature="features.particles" z="9000" emitting="false" blend="normal" life="0.45"
           speed="240" speed-variance="140" gravity="0 -500" start-size="34" end-size="8"/>
