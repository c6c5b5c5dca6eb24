<?xml version="1.0" encoding="utf-8"?>
<Window layer="hud" transition="fade" padding="20" gap="12">
  <Row gap="12">
    <Panel id="hearts" class="pill" padding="0 18">
      <Row>
        <Heart number="1"/><Heart number="2"/><Heart number="3"/><Heart number="4"/><Heart number="5"/>
        <Heart number="6"/><Heart number="7"/><Heart number="8"/><Heart number="9"/><Heart number="10"/>
      </Row>
    </Panel>
    <Spacer/>
    <Panel class="pill" padding="0 12">
      <Label id="score" class="heading" width="150" height="46" align="center" wrap="false" text="{night.score:,}"/>
    </Panel>
    <Button id="pause" class="round" icon="pause" on-click="game.pause"/>
  </Row>
  <Panel class="pill" min-height="52" padding="0 16">
    <Row gap="12">
      <Image src="moon" width="34"/>
      <ProgressBar id="dawn" class="dawn" value="{night.seconds}" max="{night.length}" grow="1"/>
      <Image src="sun" width="38"/>
    </Row>
  </Panel>
  <Label id="wave" class="title banner" margin="110 0 0" opacity="0" text="{wave}"/>
  <Spacer/>

  <Panel id="lesson" class="pill lesson" if="lesson">
    <Row gap="24">
      <Image id="finger" src="finger" width="64" margin="0 44 0 0" if="lesson == 'walk'"/>
      <Label text="Drag anywhere to walk,&#10;or press W A S D" if="lesson == 'walk'"/>
      <Image src="ember" if="lesson == 'gather'"/>
      <Label text="The lantern shoots by itself.&#10;Gather embers to grow stronger" if="lesson == 'gather'"/>
      <Image src="glare" width="64" if="lesson == 'flare'"/>
      <Label text="Surrounded? Tap anywhere,&#10;or press Space, for a flare" if="lesson == 'flare'"/>
    </Row>
  </Panel>
  <Joystick id="stick" value="{night.steering}" align-self="start" margin="0 24" if="preferences.joystick"/>
  <Row gap="16" align="end">
    <Panel class="pill" grow="1" padding="0 26" gap="6" min-height="96" radius="32">
      <Row>
        <Label id="level" class="small" text="Level {night.level}" grow="1"/>
        <Label id="monsters" class="caption" width="240" height="32" align="right"
               text="{night.monsters:,} monster" text-plural="{night.monsters:,} monsters"/>
      </Row>
      <ProgressBar id="embers" value="{night.embers}" max="{night.needed}" margin="0 0 6"/>
    </Panel>
    <Button id="flare" class="round" width="132" height="132" radius="66" on-click="hero.flare">
      <ProgressBar shape="ring" value="{night.charge}" width="120" height="120" thickness="10" anchor="center"/>
      <Image src="glare" width="76" anchor="center" opacity="0.25"/>
      <Image src="glare" width="76" anchor="center" if="night.charge == 1"/>
    </Button>
  </Row>
</Window>
