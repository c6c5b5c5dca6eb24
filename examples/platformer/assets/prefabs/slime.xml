<Sprite image="art/slime.png" anchor="0.5 0">
  <Slime/>
</Sprite>
