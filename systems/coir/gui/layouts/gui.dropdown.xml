<Window modal="true" layer="debug" transition="fade" dismiss="true" veil="#0000" safe-area="false"
        multiple="true" takes-focus="false">
  <ListView id="list" class="menu" anchor="top-left">
    <Button class="option" text="{item.text}" icon="{item.icon}" enabled="{item.enabled}"/>
  </ListView>
</Window>
