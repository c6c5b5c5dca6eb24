<?xml version="1.0" encoding="utf-8"?>
<Window modal="true">
  <Panel class="dialog" anchor="center">
    <Label class="title" text="Paused"/>
    <Button id="resume" text="Resume" closes="true"/>
    <Button id="settings" class="secondary" text="Settings" opens="settings"/>
    <Button id="leave" class="secondary" text="Leave the forest" on-click="pause.leave"/>
  </Panel>
</Window>
