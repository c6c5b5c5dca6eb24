<Window modal="true" multiple="true">
  <Panel class="dialog" anchor="center">
    <Label id="title" class="title" text="{title}" if="title"/>
    <Label id="text" text="{text}" align="center"/>
    <Button id="ok" text="OK" closes="true"/>
  </Panel>
</Window>
