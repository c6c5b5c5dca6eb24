<Window layer="hud" padding="14 24">
  <Row justify="space-between">
    <Panel class="pill" padding="8 24 8 12">
      <Row gap="10">
        <Image src="art/coin.png"/>
        <Label id="coins" class="heading" text="{score.coins} / {score.total}"/>
      </Row>
    </Panel>
    <Button id="pause" class="secondary" text="Pause" opens="pause"/>
  </Row>
  <Spacer/>
  <Row gap="20">
    <Button id="left" class="pad" icon="art/left.png" spoken="Left" holds="left"/>
    <Button id="right" class="pad" icon="art/right.png" spoken="Right" holds="right"/>
    <Label grow="1" align="center" weight="700" text="Arrows run, and Space jumps" if="score.seconds lt 6"/>
    <Spacer if="score.seconds ge 6"/>
    <Button id="jump" class="pad" icon="art/up.png" spoken="Jump" holds="jump"/>
  </Row>
</Window>
