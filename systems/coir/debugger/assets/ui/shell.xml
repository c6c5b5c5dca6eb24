<Window back="ignore">
  <Panel id="panel">
    <Row id="bar" padding="2 2 2 12"/>
    <Label id="error" class="error inside" visible="false"/>
    <Column id="gauges" padding="0 12 8" gap="4"/>
    <Tabs id="tabs" height="36"/>
    <Stack id="page" grow="1"/>
  </Panel>
</Window>
