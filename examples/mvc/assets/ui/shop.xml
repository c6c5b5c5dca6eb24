<Window align="center" justify="center" gap="24">
  <Label id="purse" text="Gold: {player.gold}, potions: {player.potions}" font-size="40"/>
  <Button id="buy" text="Buy a potion" on-click="shop.buy"/>
</Window>
