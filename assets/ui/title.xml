<?xml version="1.0" encoding="utf-8"?>
<Window transition="fade" back="ignore" fill="#060d1260" padding="130 110 90" gap="24">
  <Label class="logo" text="Lantern&#10;Night"/>
  <Label id="greeting" class="heading" align="center" text="Good evening, {account.name}" if="account.name"/>
  <Spacer/>
  <Label id="best" class="heading" align="center" text="Best {account.best:,}" if="account.best"/>
  <Label id="tally" class="caption" align="center" if="progress.nights"
         text="{progress.kills} monster banished" text-plural="{progress.kills} monsters banished"/>
  <Button id="play" text="Play" on-click="game.play"/>
  <Button id="login" class="secondary" text="Log in" opens="login" if="features.online and not online.name"/>
  <Button id="leaderboard" class="secondary" text="Leaderboard" opens="leaderboard" on-click="online.refresh"
          if="features.online and online.name"/>
  <Row gap="24">
    <Button id="settings" class="secondary" text="Settings" grow="1" opens="settings"/>
    <Button id="quit" class="secondary" text="Quit" on-click="game.quit"/>
  </Row>
</Window>
