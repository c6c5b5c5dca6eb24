<Window modal="true" transition="fade" back="ignore" multiple="true">
  <Panel class="loading" anchor="center" align="center">
    <ProgressBar class="loading" spin="true"/>
    <Label id="text" text="{text}" align="center" if="text"/>
  </Panel>
</Window>
