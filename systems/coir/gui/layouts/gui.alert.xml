<Window modal="true" multiple="true">
  <Panel class="dialog" anchor="center">
    <Label id="title" class="title" text="{title}" if="title"/>
    <ScrollView class="message">
      <Label id="text" text="{text}" align="center"/>
    </ScrollView>
    <Button id="ok" text="OK" closes="true"/>
  </Panel>
</Window>
