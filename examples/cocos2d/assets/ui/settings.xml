<?xml version="1.0" encoding="utf-8"?>
<Window modal="true">
  <Panel class="dialog" anchor="center">
    <Label class="title" text="Settings"/>
    <Label text="Speed"/>
    <Slider id="speed" min="1" max="8" value="{preferences.speed}"/>
    <Label text="Volume"/>
    <Slider id="volume" value="{preferences.master_volume}"/>
    <Button id="done" text="Done" closes="true"/>
  </Panel>
</Window>
