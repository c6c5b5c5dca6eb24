<Window layer="debug" back="ignore" takes-focus="false">
  <Column anchor="top-left" margin="6" gap="4" max-width="420">
    <Label class="error" text="{errors.0}"/>
    <Label class="error" text="{errors.1}" if="errors.1"/>
    <Label class="error" text="{errors.2}" if="errors.2"/>
  </Column>
</Window>
