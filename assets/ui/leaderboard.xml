<?xml version="1.0" encoding="utf-8"?>
<Window modal="true">
  <Panel class="dialog" anchor="center" height="70%">
    <Label class="title" text="Leaderboard"/>
    <Label class="caption" align="center" text="Reconnecting…" if="not online.connected"/>
    <ListView id="ranks" items="{online.ranks}" selectable="false" grow="1">
      <Row gap="20" padding="12 16">
        <Label text="{ordinal}" width="56" text-color="#a3c6cc"/>
        <Label id="name" text="{item.name}" grow="1" wrap="false" overflow="ellipsis"/>
        <Label id="points" class="heading" text="{item.points:,}" text-color="#ffcf4d"/>
      </Row>
    </ListView>
    <Row gap="20">
      <Button id="log_out" class="secondary" text="Log out" grow="1" on-click="online.log_out" closes="true"/>
      <Button id="done" text="Done" grow="1" closes="true"/>
    </Row>
  </Panel>
</Window>
