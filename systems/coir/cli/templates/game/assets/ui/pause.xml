<?xml version="1.0" encoding="utf-8"?>
<!-- Its logic is Lua: scripts_lua/pause.lua. -->
<Window modal="true" pauses="true" script="pause.lua">
  <Panel class="dialog" anchor="center">
    <Label class="title" text="Paused"/>
    <Switch id="fullscreen" text="Full screen" checked="{app.window.fullscreen}"/>
    <Button id="resume" text="Resume" closes="true"/>
    <Button id="leave" class="secondary" text="Leave"/>
  </Panel>
</Window>
