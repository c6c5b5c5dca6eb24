<Window back="ignore">
  <Panel id="panel">
    <Row id="bar" padding="2 2 2 12"/>
    <Column id="gauges" padding="0 12 8" gap="4"/>
    <Tabs id="tabs"/>
    <Stack id="page" grow="1"/>
  </Panel>
</Window>
