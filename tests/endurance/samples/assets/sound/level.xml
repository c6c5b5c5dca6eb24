<cues>
  <cue name="click" file="sound/beep.wav" bus="interface" limit="2" priority="1" pitch="1" pitch-variation="0.1" play-on="go"/>
  <cue name="steps" file="sound/beep.wav, sound/beep.wav" loop="true" pan="0" play-on="go" stop-on="halt"/>
  <music name="theme" file="sound/beep.wav" volume="0.6" fade="1.5" play-on="go"/>
</cues>
