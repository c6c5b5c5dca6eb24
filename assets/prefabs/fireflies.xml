<?xml version="1.0" encoding="utf-8"?>
<Particles name="fireflies" feature="features.fireflies" z="10000" position-variance="576 896" rate="14" life="4"
           speed="22" speed-variance="14" start-size="0" end-size="30" start-color="#e4ff7a" end-color="#e4ff7a00"/>
