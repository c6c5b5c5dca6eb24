<Window modal="true" pauses="true" back="ignore">
  <Panel class="dialog" anchor="center">
    <Label class="title" text="You made it!"/>
    <Label class="heading" align="center" text="{score.coins} of {score.total} coins in {score.seconds:.1f} s"/>
    <Button id="restart" text="Play again" on-click="level.restart"/>
  </Panel>
</Window>
