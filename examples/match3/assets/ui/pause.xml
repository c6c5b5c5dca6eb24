<Window modal="true" pauses="true" script="pause.lua">
  <Panel class="dialog" anchor="center">
    <Label class="title" text="Paused"/>
    <Button id="resume" text="Resume" closes="true"/>
    <Button id="leave" class="secondary" text="Leave"/>
  </Panel>
</Window>
