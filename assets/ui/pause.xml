<?xml version="1.0" encoding="utf-8"?>
<Window modal="true">
  <Panel class="dialog" anchor="center">
    <Label class="title" text="Paused"/>
    <Panel class="inset" gap="10">
      <Label class="caption" align="center" text="Drag anywhere to walk,&#10;or press W A S D"/>
      <Label class="caption" align="center" text="Surrounded? Tap anywhere,&#10;or press Space, for a flare"/>
      <Label class="caption" align="center" text="Tilting steers too: I J K L" if="features.tilt"/>
    </Panel>
    <Button id="resume" text="Resume" closes="true"/>
    <Button id="settings" class="secondary" text="Settings" opens="settings"/>
    <Button id="leave" class="secondary" text="End this night" closes="true" result="leave"/>
  </Panel>
</Window>
