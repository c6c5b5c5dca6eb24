<?xml version="1.0" encoding="utf-8"?>
<Window transition="none" back="ignore" padding="24 24 70" gap="20">
  <Row gap="16">
    <Purse/>
    <Spacer/>
    <Button id="settings" class="round" icon="cog" opens="settings"/>
    <Button id="quit" class="round" icon="cross" on-click="game.quit"/>
  </Row>
  <Label id="logo" class="logo" margin="10 0 0" text="Lantern&#10;Night"/>
  <Label id="greeting" class="heading banner" text="Good evening, {online.name or account.name}"
         if="online.name or account.name"/>
  <Spacer/>
  <Label id="best" class="heading banner" text="Best {player.scores.0:,}" if="player.scores"/>
  <Label id="tally" class="caption" align="center" if="player.nights"
         text="{player.kills:,} monster banished" text-plural="{player.kills:,} monsters banished"/>
  <Column padding="0 32" gap="24">
    <Button id="play" class="large" text="Play night {player.next_night}" on-click="game.play"/>
    <Row gap="20">
      <Tile id="shop" icon="coin_large" text="Shop" pushes="shop" if="features.shop"/>
      <Tile id="bag" icon="bag" text="Bag" pushes="bag"/>
      <Tile id="leaderboard" icon="trophy" text="Leaderboard" pushes="leaderboard" if="features.leaderboard"/>
    </Row>
  </Column>
</Window>
