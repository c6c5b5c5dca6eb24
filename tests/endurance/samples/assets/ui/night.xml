<theme>
  <define name="accent">#ff8a00</define>
  <define name="radius">6</define>
  <style select="Button, Panel.inset" fill="$accent" border-width="2" shadow-offset="0 4" padding="4 8"/>
  <style select="Button:pressed" scale="0.9"/>
  <style select="Panel" skin="art/sheet.png" skin-insets="4"/>
  <style select="Label" font-size="18" outline-width="1"/>
  <style select="Slider" height="30"/>
  <style select="Switch:checked" text-color="gold"/>
</theme>
