<Window modal="true" multiple="true">
  <Panel class="dialog" anchor="center">
    <Label id="title" class="title" text="{title}" if="title"/>
    <ScrollView class="message">
      <Label id="text" text="{text}" align="center"/>
    </ScrollView>
    <Row class="buttons">
      <Button id="no" class="secondary" text="Cancel" grow="1"/>
      <Button id="yes" text="OK" grow="1"/>
    </Row>
  </Panel>
</Window>
