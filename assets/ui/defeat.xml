<?xml version="1.0" encoding="utf-8"?>
<Window modal="true" back="ignore">
  <Panel class="dialog" anchor="center">
    <Label class="title" text="Lights out"/>
    <Label id="score" class="score" text="{score:,}"/>
    <Label id="tally" align="center" text="{kills} monster banished" text-plural="{kills} monsters banished"/>
    <Label class="caption" align="center" text="Best {account.best:,}"/>
    <Button id="again" text="Play again" on-click="game.play"/>
    <Button id="leave" class="secondary" text="Leave the forest" on-click="game.leave"/>
  </Panel>
</Window>
