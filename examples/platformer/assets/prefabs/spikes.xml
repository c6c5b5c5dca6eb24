<Sprite image="art/spikes.png" anchor="0.5 0">
  <Spikes/>
</Sprite>
