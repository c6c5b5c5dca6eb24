<cues>
  <cue name="coin" file="sound/pickup.wav" play-on="coin.taken"/>
  <cue name="squash" file="sound/pop.wav" play-on="slime.squashed"/>
  <cue name="hurt" file="sound/pop.wav" pitch="0.5" play-on="hero.hurt"/>
</cues>
