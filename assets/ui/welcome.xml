<?xml version="1.0" encoding="utf-8"?>
<Window transition="none" back="ignore" padding="130 110 130" gap="24">
  <Label id="logo" class="logo" text="Lantern&#10;Night"/>
  <Label class="heading banner" margin="0 -90" text="Keep the light burning until dawn"/>
  <Spacer/>
  <Button id="guest" text="Play as a guest" on-click="game.lobby"/>
  <Button id="login" class="secondary" text="Log in" opens="login" if="features.online"/>
  <Label class="caption" align="center" text="With an account you meet other players" if="features.online"/>
</Window>
