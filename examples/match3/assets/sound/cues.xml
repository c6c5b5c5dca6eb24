<cues>
  <cue name="click" file="sound/chime.wav" bus="interface" pitch="2" volume="0.4" play-on="gui.click"/>
</cues>
