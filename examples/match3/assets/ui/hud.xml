<Window layer="hud" script="hud.lua" padding="60 24 40" gap="28">
  <Row gap="16">
    <Panel grow="1" gap="0">
      <Label class="caption" text="Score"/>
      <Label id="score" class="figure" text="{play.score:,} / {level.goal:,}"/>
    </Panel>
    <Panel width="200" gap="0">
      <Label class="caption" text="Moves"/>
      <Label id="moves" class="figure" text="{play.moves}"/>
    </Panel>
  </Row>
  <ProgressBar height="28" value="{play.score}" max="{level.goal}"/>
  <Spacer/>
  <Row justify="space-between">
    <Label class="title" text="Level {level.id}"/>
    <Button id="pause" class="secondary" text="Pause" opens="pause"/>
  </Row>
</Window>
