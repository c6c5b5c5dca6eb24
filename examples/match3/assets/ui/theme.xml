<theme>
  <define name="surface">#2d2060</define>
  <define name="raised">#54409c</define>
  <define name="accent">#e8457c</define>

  <style select="Button" font-size="34" min-height="92" radius="30"/>
  <style select="Label.logo" font-size="112" weight="900" align="center" text-color="#ffe9a8"
         outline-width="8" outline-color="#1b1040"/>
  <style select="Label.figure" font-size="56" weight="900" align="center"/>
  <style select="Label.caption" align="center"/>
  <style select="ProgressBar" bar-color="$gold" track-color="#ffffff28"/>
</theme>
