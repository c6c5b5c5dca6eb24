<?xml version="1.0" encoding="utf-8"?>
<!-- Only what differs from the default theme. -->
<theme>
  <define name="backdrop">#0f2229</define>
  <define name="surface">#183842</define>
  <define name="raised">#2b5863</define>
  <define name="sunken">#0b1a20</define>
  <define name="outline">#4d7f88</define>
  <define name="muted">#a3c6cc</define>
  <define name="accent">#e8564f</define>

  <style select="Button" font-size="34" min-height="92" radius="30"/>
  <style select="Button.small" font-size="26" min-height="68" radius="20"/>
  <style select="Button.round" min-width="84" min-height="84" radius="42" fill="#0d1b22d0" icon-size="40"/>
  <style select="Panel.pill" fill="#0d1b22d0" min-height="84" justify="center"/>
  <style select="Label.logo" font-size="104" line-spacing="0.85" wrap="false" overflow="shrink" weight="900" text-color="$gold" align="center"/>
  <style select="Label.score" font-size="110" weight="800" text-color="$gold" align="center"/>
  <style select="ProgressBar" bar-color="$gold" track-color="#ffffff20"/>
</theme>
