<?xml version="1.0" encoding="utf-8"?>
<!-- Only what differs from Coir's default theme. -->
<theme>
  <define name="surface">#2d2457</define>
  <define name="raised">#54458f</define>
  <define name="accent">#e84f5c</define>

  <style select="Button" font-size="34" min-height="92" radius="46"/>
  <style select="Button.small" font-size="26" min-height="76"/>
  <style select="Label.logo" font-size="96" weight="900" line-spacing="0.9" align="center" text-color="#fff3dc"
         overflow="shrink" max-height="300"/>
  <style select="ProgressBar" bar-color="$gold" track-color="#ffffff28"/>
</theme>
