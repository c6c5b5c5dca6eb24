<?xml version="1.0" encoding="utf-8"?>
<Particles z="10000" emitting="false" blend="normal" life="0.45" speed="300" speed-variance="120" gravity="0 -500"
           start-size="46" end-size="12"/>
