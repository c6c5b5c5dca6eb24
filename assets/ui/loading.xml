<?xml version="1.0" encoding="utf-8"?>
<Window class="screen" layer="toast" transition="fade" padding="130 110 160" gap="28">
  <Label class="logo" text="Lantern&#10;Night"/>
  <Spacer/>
  <Label class="heading" align="center" text="Lighting the lantern"/>
  <ProgressBar id="progress" value="{status.progress}"/>
</Window>
