<Window layer="toast" transition="fade" multiple="true">
  <Label id="toast" class="toast" text="{text}" anchor="bottom" blocks-touches="false"/>
</Window>
