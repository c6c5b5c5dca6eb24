<?xml version="1.0" encoding="utf-8"?>
<Window modal="true" script="settings.lua">
  <Panel class="dialog" anchor="center" gap="16">
    <Label class="title" text="Settings"/>
    <TextField id="name" text="{account.name}" placeholder="Your name" max-length="16"/>
    <RadioGroup id="language">
      <Row gap="40">
        <Radio id="en" text="English"/>
        <Radio id="de" text="Deutsch"/>
      </Row>
    </RadioGroup>
    <Row gap="20"><Label text="Music" width="150"/><Slider id="music" value="{preferences.music_volume}" grow="1"/></Row>
    <Row gap="20"><Label text="Effects" width="150"/><Slider id="effects" value="{preferences.effects_volume}" grow="1"/></Row>
    <Switch id="shake" text="Shakes and flashes" checked="{preferences.shake}"/>
    <Switch id="joystick" text="On-screen stick" checked="{preferences.joystick}"/>
    <Switch id="fullscreen" text="Full screen" checked="{app.window.fullscreen}"/>
    <Button id="forget" class="secondary small" text="Forget my scores"/>
    <Button id="done" text="Done" closes="true" margin="12 0 0"/>
  </Panel>
</Window>
