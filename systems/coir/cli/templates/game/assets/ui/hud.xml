<?xml version="1.0" encoding="utf-8"?>
<!-- It needs no code: the {bindings} follow the round that client/game.py opens it with. -->
<Window layer="hud" transition="fade" padding="28">
  <Row gap="28">
    <Panel class="pill" padding="8 28 8 16" blocks-touches="false">
      <Row gap="12">
        <Image src="art/star.png" width="56"/>
        <Label id="stars" class="title" min-width="56" text="{round.stars}"/>
      </Row>
    </Panel>
    <ProgressBar id="time" value="{round.time_left}" max="{round.length}" grow="1"/>
    <Button id="pause" class="secondary small" text="Pause" opens="pause"/>
  </Row>
</Window>
