<theme>
  <define name="surface">#27405c</define>
  <define name="raised">#3f6187</define>
  <define name="accent">#e8671b</define>

  <style select="Button.pad" fill="#171a2b70" radius="999" width="104" height="104" padding="0" icon-size="48"
         shadow-color="#0000"/>
</theme>
