<!-- The node's own box is what collides. Its picture is wider, which forgives a near miss. -->
<Node name="hero" size="36 60" anchor="0.5 0" z="1">
  <Hero/>
  <Sprite name="look" image="art/fox0.png" anchor="0.5 0"/>
</Node>
