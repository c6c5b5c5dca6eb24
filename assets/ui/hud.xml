<?xml version="1.0" encoding="utf-8"?>
<Window layer="hud" transition="fade" padding="24" gap="24">
  <Row gap="16">
    <Panel class="pill" padding="0 18" blocks-touches="false">
      <Row><Heart number="1"/><Heart number="2"/><Heart number="3"/></Row>
    </Panel>
    <Spacer/>
    <Panel class="pill" padding="0 28" min-width="180" blocks-touches="false">
      <Label id="score" class="title" text="{status.score:,}"/>
    </Panel>
    <Button id="pause" class="round" icon="pause" on-click="game.pause"/>
  </Row>
  <Spacer/>
  <Joystick id="stick" value="{status.steering}" align-self="start" margin="0 24" if="preferences.joystick"/>
  <Label class="heading" align="center" text="Tap to shoot&#10;Drag, or press W A S D, to move" if="not status.score"/>
  <Panel class="pill" width="440" align-self="center" blocks-touches="false">
    <Row gap="16">
      <Image src="spark"/>
      <ProgressBar id="ammunition" value="{status.ammunition}" max="{status.capacity}" grow="1"/>
    </Row>
  </Panel>
</Window>
