<?xml version="1.0" encoding="utf-8"?>
<Window modal="true" back="ignore" veil="#06101860">
  <Panel class="dialog" anchor="center" gap="20">
    <Image src="sun" height="96" if="end.won"/>
    <Image src="moon" height="96" if="not end.won"/>
    <Label class="title" text="The sun is up!" if="end.won"/>
    <Label class="title" text="Lights out" if="not end.won"/>
    <Label id="score" class="score" margin="-24 0 -8" text="{score:,}"/>
    <Label id="record" class="heading gold" align="center" text="A new record!" if="record"/>
    <Panel class="inset" gap="14">
      <ProgressBar class="dawn" track-color="#ffffff20" value="{end.survived}" margin="6 0"/>
      <Label id="tally" align="center" text="{end.kills:,} monster banished" text-plural="{end.kills:,} monsters banished"/>
      <Row justify="center" gap="12" if="not end.practice">
        <Image src="coin_large" height="48"/>
        <Label id="gold" class="heading gold" text="+{end.gold:,}"/>
      </Row>
    </Panel>
    <Button id="again" text="Play night {player.next_night}" on-click="game.play"/>
    <Button id="leave" class="secondary" text="Back to the camp" on-click="game.lobby"/>
  </Panel>
</Window>
