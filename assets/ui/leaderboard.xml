<?xml version="1.0" encoding="utf-8"?>
<Window class="page">
  <Header title="Leaderboard"/>
  <Column grow="1" gap="20" if="online.name">
    <Label class="caption" align="center" text="Reconnecting…" if="not online.connected"/>
    <Column id="unranked" grow="1" justify="center" align="center" gap="24" padding="0 100" if="not online.ranks">
      <Image src="trophy"/>
      <Label class="heading" align="center" text="The best nights of all players will stand here"/>
    </Column>
    <ListView id="ranks" items="{online.ranks}" selectable="false" grow="1" if="online.ranks">
      <Rank name="{item.name}" points="{item.points:,}"/>
    </ListView>
    <Button id="log_out" class="secondary" text="Log out" on-click="online.log_out"/>
  </Column>
  <Column grow="1" gap="20" if="not online.name">
    <Column grow="1" justify="center" align="center" gap="24" if="not player.scores">
      <Image src="trophy"/>
      <Label class="heading" align="center" text="Your best nights will stand here"/>
    </Column>
    <ListView id="own" items="{player.scores}" selectable="false" grow="1" if="player.scores">
      <Rank name="You" points="{item:,}"/>
    </ListView>
    <Button id="login" class="secondary" text="Log in to compare" opens="login" if="features.online"/>
  </Column>
</Window>
