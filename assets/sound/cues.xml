<?xml version="1.0" encoding="utf-8"?>
<cues>
  <cue name="click" file="sound/click.wav" bus="interface" limit="2" play-on="gui.click"/>
  <cue name="shoot" file="sound/shoot.wav" pitch-variation="0.06" volume="0.6" limit="3"/>
  <cue name="pop" file="sound/pop.wav" pitch-variation="0.15" limit="4"/>
  <cue name="pickup" file="sound/pickup.wav" limit="3"/>
  <cue name="ember" file="sound/ember.wav" pitch-variation="0.12" limit="3"/>
  <cue name="coin" file="sound/coin.wav" limit="2"/>
  <cue name="buy" file="sound/coin.wav" bus="interface" limit="2"/>
  <cue name="flare" file="sound/flare.ogg" limit="2" priority="1"/>
  <cue name="wave" file="sound/wave.ogg" limit="1" priority="1"/>
  <cue name="level" file="sound/level.ogg" bus="interface" limit="1" priority="1"/>
  <cue name="dawn" file="sound/dawn.ogg" bus="interface" limit="1" priority="2"/>
  <cue name="hurt" file="sound/hurt.wav" pitch-variation="0.05" limit="1" priority="1"/>
  <cue name="defeat" file="sound/defeat.ogg" bus="interface" limit="1" priority="2"/>
  <music name="forest" file="sound/music/forest.ogg" volume="0.6" fade="1.5"/>
  <music name="battle" file="sound/music/battle.ogg" volume="0.6" fade="1"/>
</cues>
