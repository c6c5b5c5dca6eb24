<?xml version="1.0" encoding="utf-8"?>
<!-- Like the default theme that it refines, it is used at half size: 24 here is 12 in a page's code. -->
<theme>
  <define name="text">#e8edf6</define>
  <define name="muted">#8f9bb3</define>
  <define name="surface">#1a2130</define>
  <define name="raised">#2a3347</define>
  <define name="sunken">#0a0e16</define>
  <define name="outline">#364159</define>
  <define name="accent">#2f7ae5</define>
  <define name="focus">#6cb6ff</define>
  <define name="radius">12</define>

  <style select="TextWidget" font-size="24"/>
  <style select=":focused" ring-width="0"/>

  <style select="Panel" fill="#10151f" radius="0" padding="0" gap="0" border-color="#ffffff24"
         shadow-color="#00000070" shadow-offset="0 0" shadow-blur="20"/>
  <style select="Panel.strip" fill="#10151fec" radius="20" margin="8" blocks-touches="false" shadow-color="#0000"/>
  <style select="Label.error" fill="#7a1622f5" border-color="#ff7676a0" border-width="2" radius="16"
         padding="14 20" text-color="#ffffff" max-lines="4" blocks-touches="false"/>
  <style select="Label.error.inside" max-lines="2" margin="0 12 12"/>

  <style select="Label.hint" fill="$accent" radius="99" padding="14 28" margin="0 0 32" weight="600"/>
  <style select="ScrollView.page" padding="16 20 20" gap="14" bleed="0" bar-size="16" bounce="false"/>
  <style select="Label.heading" font-size="24" weight="700" margin="10 0 -4"/>
  <style select="Label.note, Label.failed" font-size="22" text-color="$muted"/>
  <style select="Label.failed" align="center"/>
  <style select="Label.note.refused" text-color="#ff7676"/>
  <style select="Label.strong" weight="700" wrap="false"/>
  <style select="Figures, Curve, Table, .card" fill="#ffffff0b" radius="14"/>
  <style select="Figures" padding="6 0"/>
  <style select="Curve, .card" padding="14 16"/>
  <style select="Table" padding="0 0 6"/>
  <style select=".bare" fill="#0000" padding="0"/>

  <style select="Button" fill="$raised" min-height="60" padding="0 20" weight="600" border-width="0"
         shadow-color="#0000"/>
  <style select="Button:checked" fill="$accent"/>
  <style select="Icon" fill="#ffffff00" width="68" height="72" padding="0" text-color="#c3cce0"/>
  <style select="Icon:hover, Icon:pressed" fill="#ffffff18"/>
  <style select="Icon.boxed" fill="$raised" width="64" height="60"/>
  <style select="Icon.boxed:checked" fill="$accent"/>
  <style select="Tabs" radius="0" border-width="0" padding="0"/>
  <style select="Tabs.choice" radius="14" border-width="2" border-color="$outline" height="60"/>
  <style select="ScrollView.tabs" padding="6" gap="0"/>
  <style select="Button.tab, Button.option" min-height="48" radius="10" padding="0 12" font-size="23"/>
  <style select="Button.tab.main" padding="0 8"/>
  <style select="Button.option" min-height="56"/>
  <style select="Button.tab.main.alarmed" text-color="#ff7676"/>
  <style select="ListView.menu" radius="14" padding="6"/>
  <style select="TextField, Dropdown" min-height="60" padding="0 16"/>
  <style select="Toggle" gap="14" min-height="56" mark-size="36" margin="0" padding="0"/>
  <style select="Slider" thickness="8" knob-size="32" min-height="52" track-color="$outline"/>
  <style select="Key" font-size="30" min-height="68"/>
</theme>
