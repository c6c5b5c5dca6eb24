<?xml version="1.0" encoding="utf-8"?>
<Window layer="hud">
  <Row padding="16" justify="space-between">
    <Label id="kicks" text="Kicks: {player.kicks}"/>
    <Button id="settings" text="Settings" opens="settings"/>
  </Row>
</Window>
