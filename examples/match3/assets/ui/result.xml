<Window modal="true" back="ignore" script="result.lua">
  <Panel class="dialog" anchor="center">
    <Label id="title" class="title"/>
    <Stars id="stars" lit="stars" size="130" height="130" if="won"/>
    <Label class="figure" text="{play.score:,}"/>
    <Button id="play"/>
    <Button id="leave" class="secondary" text="Levels" on-click="level.leave"/>
  </Panel>
</Window>
