<?xml version="1.0" encoding="utf-8"?>
<Window padding="48" align="start" justify="center">
  <Panel width="500">
    <Label class="title" text="The vault"/>
    <Label text="{coins} coin" text-plural="{coins} coins" align="center" spoken-role="status"/>
    <TextField text="{name}" placeholder="Your name"/>
    <TextField text="{word}" placeholder="Password" password="true"/>
    <Switch text="Music" checked="true"/>
    <Row gap="24">
      <Label text="Volume"/>
      <Slider value="{volume}" max="10" step="1" grow="1"/>
    </Row>
    <Button text="Deposit" enabled="{coins}" on-click="vault.deposit" spoken-hint="Puts your coins away"/>
  </Panel>
</Window>
