<Window modal="true" transition="fade" back="ignore" multiple="true">
  <Column class="loading" anchor="center" align="center">
    <ProgressBar spin="true"/>
    <Label id="text" text="{text}" align="center" if="text"/>
  </Column>
</Window>
