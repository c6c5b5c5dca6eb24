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
  <style select="Panel.dialog" width="86%" max-width="600" padding="36" gap="24" margin="32 0"/>

  <style select="Label.title" font-size="44" weight="800" align="center"/>
  <style select="Label.heading" font-size="32" weight="700"/>
  <style select="Label.caption" font-size="22" text-color="$muted"/>

  <style select="Button" fill="$accent" radius="$radius" padding="0 28" min-height="76" gap="12" icon-size="40"
         wrap="false" overflow="shrink"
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
  <style select="Button:disabled" fill="$raised" opacity="0.45" border-width="0" shadow-color="#0000"/>

  <style select="Toggle" gap="18" mark-size="40" min-height="60" radius="14" padding="0 8" margin="0 -8"
         track-color="$sunken" track-border="$outline"/>
  <style select="Switch" mark-size="48"/>
  <style select="Toggle:hover" track-border="$muted"/>
  <style select="Toggle:checked" track-color="$accent"/>
  <style select="Toggle:checked, Toggle:checked:hover" track-border="#ffffff2e"/>
  <style select="Toggle:disabled, ProgressBar:disabled" opacity="0.4"/>
  <style select="Slider:disabled" bar-color="$raised" knob-color="$outline"/>

  <style select="Gauge" bar-color="$accent" track-color="$sunken"/>
  <style select="Slider" thickness="14" knob-size="42" min-height="60" radius="12"/>
  <style select="ProgressBar" thickness="18" bar-color="$success"/>

  <style select="Joystick" base-size="240" knob-size="108" base-color="#0b0e1c70" base-border="#ffffff55"
         knob-color="#e8ecfbd8" knob-border="#ffffff"/>
  <style select="Joystick:pressed" base-color="#0b0e1ca0" base-border="#ffffff99" knob-color="$accent"/>
  <style select="Joystick:disabled" opacity="0.4"/>

  <style select="TextField" fill="$sunken" radius="$radius" padding="0 22" min-height="76"
         border-color="$outline" border-width="2" placeholder-color="#7f8ab3" caret-color="$focus"
         selection-color="#3d7bfd99"/>
  <style select="TextField:hover" border-color="$muted"/>
  <style select="TextField:focused" border-color="$accent" border-width="3" ring-width="0"/>
  <style select="TextField:disabled" opacity="0.4"/>

  <style select="Keyboard" fill="$sunken" padding="6 8 12" shadow-color="#00000070" shadow-blur="14"/>
  <style select="Column.board" width="100%" max-width="980" align-self="center"/>
  <style select="Column.keys" gap="10"/>
  <style select="Row.keys, Keys" gap="7"/>
  <style select="Keys.inset" padding="0 34"/>
  <style select="Key" grow="1" fill="$raised" radius="12" padding="0" min-height="74" font-size="32" weight="500"
         border-width="0" shadow-offset="0 3"/>
  <style select="Key.command" fill="$surface"/>
  <style select="Key.word" font-size="24" weight="600"/>
  <style select="Key.enter, Key.command:checked" fill="$accent"/>
  <style select="Key.tool" fill="#ffffff00" min-height="52" font-size="24" text-color="$muted" shadow-color="#0000"/>
  <style select="Key.tool:hover, Key.tool:pressed" fill="#ffffff18"/>
  <style select="Key:pressed" shade="0.3"/>

  <style select="Scroller" bar-size="20" scroll-step="110" bleed="14"/>
  <style select="Scroller:focused" radius="12"/>
  <style select="ListView" gap="12"/>
  <style select="PageView" gap="28" dots-size="48"/>
  <style select=".scroll-thumb" fill="#ffffff50" radius="99"/>
  <style select=".scroll-thumb:hover, .scroll-thumb:pressed" fill="#ffffffb0"/>
  <style select=".list-row" radius="14"/>
  <style select=".list-row:hover" fill="#ffffff12"/>
  <style select=".list-row:pressed" fill="#ffffff22" color="#d2d6e6"/>
  <style select=".list-row:checked" fill="#3d7bfd38" ring-color="$accent" ring-width="3"/>
  <style select=".list-row.menu-row:checked" fill="#3d7bfd70" ring-width="0"/>
  <style select=".list-row:focused" ring-color="$focus" ring-width="3"/>
  <style select="Label.list-text" padding="16 20"/>
  <style select=".page-dot" fill="$outline" radius="99"/>
  <style select=".page-dot:checked" fill="$text"/>

  <style select="Tabs" fill="$sunken" radius="26" border-color="#ffffff1c" border-width="2" padding="0 2"/>
  <style select="ScrollView.tabs" padding="8 6" gap="6" bleed="0"/>
  <style select="Button.tab, Button.option" fill="#ffffff00" min-height="64" radius="18" padding="0 24"
         border-width="0" shadow-color="#0000" icon-size="34"/>
  <style select="Button.tab" grow="1" text-color="$muted"/>
  <style select="Button.tab:hover, Button.tab:pressed, Button.option:hover, Button.option:pressed"
         fill="#ffffff18" scale="1"/>
  <style select="Button.tab:checked, Button.tab:checked:hover, Button.tab:checked:pressed"
         fill="$accent" text-color="$text"/>
  <style select="Button.tab:disabled, Button.option:disabled" fill="#ffffff00"/>

  <style select="Dropdown" fill="$raised" radius="$radius" padding="0 24" min-height="76" weight="600"
         wrap="false" overflow="ellipsis" border-color="#ffffff2e" border-width="2" arrow-color="$muted"/>
  <style select="Dropdown:hover" shade="0.08"/>
  <style select="Dropdown:pressed" shade="-0.12"/>
  <style select="Dropdown:checked" border-color="$accent" arrow-color="$text"/>
  <style select="Dropdown:disabled" opacity="0.4"/>
  <style select="ListView.menu" fill="$surface" radius="24" padding="12 16" gap="6" border-color="$outline"
         border-width="2" shadow-color="#00000080" shadow-offset="0 10" shadow-blur="20"/>
  <style select="Button.option" align="left" weight="500" radius="14" padding="0 16" overflow="ellipsis"/>

  <style select="ScrollView.message" margin="0 -26" padding="0 26"/>
  <style select="Row.buttons" gap="20"/>
  <style select="Panel.loading" padding="36" gap="24" margin="32" max-width="600"/>
  <style select="ProgressBar.loading" bar-color="$accent" thickness="12"/>
  <style select="Label.toast" fill="#0b0e1cee" radius="32" padding="16 32" margin="0 32 48" align="center"
         border-color="#ffffff2e" border-width="2"/>
</theme>
