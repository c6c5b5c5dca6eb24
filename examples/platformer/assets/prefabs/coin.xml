<Sprite image="art/coin.png" anchor="0.5 0">
  <Coin/>
</Sprite>
