<Rectangle size="11 6" radius="3" fill="#ffd34d">
  <Bee/>
</Rectangle>
