<?xml version="1.0" encoding="utf-8"?>
<Window layer="hud" padding="80">
  <MyProjectClock id="clock" class="title" prefix="Played "/>
</Window>
