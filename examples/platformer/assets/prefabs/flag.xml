<!-- Its box reaches the sky, so that nobody jumps past it. -->
<Node size="8 1000" anchor="0.5 0">
  <Flag/>
  <Sprite image="art/flag.png" anchor="0.5 0"/>
</Node>
