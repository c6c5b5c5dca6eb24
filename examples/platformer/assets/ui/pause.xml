<Window modal="true" pauses="true">
  <Panel class="dialog" anchor="center">
    <Label class="title" text="Paused"/>
    <Button id="resume" text="Resume" closes="true"/>
    <Button id="restart" class="secondary" text="Start again" on-click="level.restart"/>
  </Panel>
</Window>
