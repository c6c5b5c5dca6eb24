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
  <style select="Button.large" font-size="42" min-height="116" radius="36"/>
  <style select="Button:disabled" fill="#ffffff14"/>
  <style select="Button.small" font-size="26" min-height="68" radius="20"/>
  <style select="Button.round" min-width="84" min-height="84" radius="42" fill="#0d1b22d0" icon-size="40"/>
  <style select="Panel.pill" fill="#0d1b22d0" min-height="84" justify="center" blocks-touches="false"/>
  <style select="Panel.lesson" radius="32" padding="20 32" align-self="center" fill="#0d1b22e8"
         border-color="$gold" border-width="2"/>
  <style select="Panel.card" radius="26" padding="12 20" shadow-color="#0000"/>
  <style select="Window.page" fill="$backdrop" padding="24" gap="24"/>
  <style select="Label.caption" font-size="25"/>
  <style select="Label.small" font-size="26" weight="700" wrap="false" overflow="shrink"/>
  <style select="Label.gold" text-color="$gold"/>
  <style select="Label.banner" align="center" outline-color="$sunken" outline-width="4"/>
  <style select="Label.logo" font-size="104" line-spacing="0.85" wrap="false" overflow="shrink" weight="900" text-color="$gold"
         align="center" outline-color="$sunken" outline-width="7"/>
  <style select="Label.score" font-size="110" weight="800" text-color="$gold" align="center"/>
  <style select="ProgressBar" bar-color="$gold" track-color="#ffffff20"/>
  <style select="ProgressBar.dawn" bar-color="#8fb8ff" thickness="12"/>
</theme>
