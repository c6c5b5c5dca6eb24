<?xml version="1.0" encoding="utf-8"?>
<Rectangle name="square" size="220, 220" radius="40" fill="#ffcf4d">
  <MyProjectSpin speed="45"/>
</Rectangle>
