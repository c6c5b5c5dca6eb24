<?xml version="1.0" encoding="utf-8"?>
<!-- Sizes are for a design resolution of 720 by 1280, either way up. -->
<theme>
  <define name="text">#ffffff</define>
  <define name="muted">#a9b4d6</define>
  <define name="backdrop">#151a2e</define>
  <define name="surface">#232b4a</define>
  <define name="raised">#3a4574</define>
  <define name="sunken">#12162a</define>
  <define name="outline">#5a679c</define>
  <define name="accent">#3d7bfd</define>
  <define name="success">#22a45d</define>
  <define name="danger">#e5484d</define>
  <define name="gold">#ffcf4d</define>
  <define name="focus">#ffe08a</define>
  <define name="radius">20</define>
  <define name="font"></define>

  <style select="TextWidget" font="$font" font-size="28" text-color="$text"/>
  <style select=":focused" ring-color="$focus" ring-width="3"/>

  <style select="Window.screen" fill="$backdrop"/>
  <style select="Window" veil="#060814b8"/>
  <style select="Panel" fill="$surface" radius="32" padding="28" gap="20"
         border-color="#ffffff1c" border-width="2"
         shadow-color="#00000060" shadow-offset="0 10" shadow-blur="18"/>
  <style select="Panel.inset" fill="$sunken" radius="$radius" padding="20" border-width="0" shadow-color="#0000"/>
  <style select="Panel.pill" fill="#0b0e1cc8" radius="999" padding="12 28" border-width="0" shadow-color="#0000"/>
  <style select="Panel.dialog" width="86%" max-width="600" padding="36" gap="24"/>

  <style select="Label.title" font-size="44" weight="800" align="center"/>
  <style select="Label.heading" font-size="32" weight="700"/>
  <style select="Label.caption" font-size="22" text-color="$muted"/>

  <style select="Button" fill="$accent" radius="$radius" padding="0 28" min-height="76" gap="12" icon-size="40"
         weight="700" align="center" border-color="#ffffff2e" border-width="2"
         shadow-color="#00000055" shadow-offset="0 5"/>
  <style select="Button.secondary" fill="$raised"/>
  <style select="Button.success" fill="$success"/>
  <style select="Button.danger" fill="$danger"/>
  <style select="Button.flat" fill="#ffffff00" border-width="0" shadow-color="#0000" text-color="$muted"/>
  <style select="Button.round" radius="999" padding="0" min-width="76"/>
  <style select="Button:hover" shade="0.12"/>
  <style select="Button:pressed" shade="-0.16" shadow-offset="0 1" scale="0.97"/>
  <style select="Button.flat:hover, Button.flat:pressed" fill="#ffffff18"/>
  <style select="Button:disabled" fill="#343b5a" text-color="#ffffff66" border-width="0" shadow-color="#0000"/>

  <style select="Toggle" gap="18" mark-size="40" min-height="60" radius="12"
         track-color="$sunken" track-border="$outline"/>
  <style select="Switch" mark-size="48"/>
  <style select="Toggle:hover" track-border="$muted"/>
  <style select="Toggle:checked" track-color="$accent"/>
  <style select="Toggle:checked, Toggle:checked:hover" track-border="#ffffff2e"/>
  <style select="Toggle:disabled, Gauge:disabled" opacity="0.4"/>

  <style select="Gauge" bar-color="$accent" track-color="$sunken"/>
  <style select="Slider" thickness="14" knob-size="42" min-height="60" radius="12"/>
  <style select="ProgressBar" thickness="18" bar-color="$success"/>

  <style select="Row.buttons" gap="20"/>
  <style select="Column.loading" gap="28"/>
  <style select="Label.toast" fill="#0b0e1cee" radius="32" padding="16 32" margin="0 32 160" align="center"
         border-color="#ffffff2e" border-width="2"/>
</theme>
