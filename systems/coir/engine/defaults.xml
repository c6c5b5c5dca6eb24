<?xml version="1.0" encoding="utf-8"?>
<variables>
  <group name="app" closed="true">
    <string name="id" doc="Names the user folder. Empty means the name of the game's folder."></string>
    <string name="title" doc="The window's title.">Coir</string>
    <string name="backend" doc="The engine that gives the window. Read at start.">pyglet</string>
    <string name="background" doc="The colour behind everything.">black</string>
    <string name="source_language" doc="The language that the game's own texts are written in.">en</string>
    <int name="frame_rate" min="1" max="1000" doc="The most frames in a second.">60</int>
    <int name="tick_rate" min="1" max="1000" doc="Fixed ticks in a second of game time.">60</int>
    <float name="max_dt" min="0.001" doc="A slower frame still moves the game on by only this long.">0.1</float>
    <int name="seed" doc="Seeds engine.random. With 0, each run that is not --frames picks its own.">0</int>
    <bool name="pause_in_background" doc="Pauses the game while its window is minimised.">true</bool>
    <float name="unused_image_mb" min="0" doc="Images that nothing shows are kept up to this size.">32</float>
    <group name="window" closed="true">
      <int name="width" min="0" max="16384" doc="In points. 0 follows the design resolution.">0</int>
      <int name="height" min="0" max="16384" doc="In points. 0 follows the design resolution.">0</int>
      <bool name="fullscreen" player="true" doc="Fills the screen.">false</bool>
      <bool name="vsync" player="true" doc="Waits for the screen before showing a frame.">true</bool>
      <bool name="resizable" doc="Lets the player resize the window. Read at start.">true</bool>
    </group>
    <group name="design" closed="true">
      <int name="width" min="0" max="16384" doc="In design units. 0 follows the window's first size.">0</int>
      <int name="height" min="0" max="16384" doc="In design units. 0 follows the window's first size.">0</int>
      <string name="fit" choices="show_all, no_border, fixed_width, fixed_height"
              doc="What happens when the window has another shape.">show_all</string>
    </group>
    <group name="safe_area" closed="true">
      <float name="left" min="0" doc="Design units of the window's edge that a notch or bar covers.">0</float>
      <float name="bottom" min="0" doc="The same, at the bottom.">0</float>
      <float name="right" min="0" doc="The same, on the right.">0</float>
      <float name="top" min="0" doc="The same, at the top.">0</float>
    </group>
  </group>

  <group name="systems">
    <bool name="input" doc="Whether the input system runs at all.">true</bool>
    <bool name="gui" doc="Whether the GUI runs at all.">true</bool>
    <bool name="debugger" doc="Whether the debugger runs at all.">true</bool>
    <bool name="script" doc="Whether windows can run Lua at all.">true</bool>
  </group>

  <group name="features">
    <bool name="debugger" doc="Makes the overlay available.">true</bool>
  </group>

  <group name="script" closed="true">
    <int name="max_steps" min="100000" doc="Lua instructions that a script may run without a break.">20000000</int>
    <float name="max_seconds" min="0.01" doc="The same in processor time, for a loop of slow calls.">3</float>
    <float name="memory_mb" min="1" max="1024" doc="What one script may hold.">32</float>
  </group>

  <group name="preferences">
    <string name="language" doc="Such as de or pt_BR. Empty means the system's language."></string>
  </group>

  <group name="debugger" closed="true">
    <bool name="visible" saved="false" doc="Whether the overlay is open.">false</bool>
    <string name="key" doc="Opens and closes the overlay.">f1</string>
  </group>

  <group name="gui" closed="true">
    <string name="theme" player="true" doc="A file under assets/ui/. Empty means theme.xml, if there is one."></string>
    <float name="scale" min="0" max="10" doc="Multiplies the theme's sizes. 0 follows the design resolution.">0</float>
    <float name="transition_time" min="0" max="10" doc="Seconds that a window takes to open.">0.25</float>
    <group name="keys" closed="true" player="true">
      <string name="accept" doc="Activates the focused widget.">enter num_enter space</string>
      <string name="next" doc="Moves the focus on, or with Shift back.">tab</string>
      <string name="left" doc="Moves the focus.">left</string>
      <string name="right" doc="Moves the focus.">right</string>
      <string name="up" doc="Moves the focus.">up</string>
      <string name="down" doc="Moves the focus.">down</string>
    </group>
  </group>

  <group name="input" closed="true">
    <float name="tap_slop" min="0" max="1"
           doc="How far a tap may move, as a share of the screen's shorter side.">0.02</float>
    <float name="double_tap_time" min="0" doc="The most seconds between two taps.">0.3</float>
    <float name="long_press_time" min="0" doc="Seconds until a still finger is a long press.">0.5</float>
    <float name="swipe_speed" min="0" doc="The slowest swipe, in shorter sides of the screen a second.">0.6</float>
    <group name="tilt" closed="true">
      <string name="left" doc="Keys that lean the device to the left.">j</string>
      <string name="right" doc="Keys that lean it to the right.">l</string>
      <string name="up" doc="Keys that lean its top away from the player.">i</string>
      <string name="down" doc="Keys that lean its top towards the player.">k</string>
    </group>
    <group name="actions" player="true">
      <string name="*" doc="The keys of the action of this name."></string>
      <string name="left" doc="A named action.">left a</string>
      <string name="right" doc="A named action.">right d</string>
      <string name="up" doc="A named action.">up w</string>
      <string name="down" doc="A named action.">down s</string>
      <string name="back" doc="A named action.">escape</string>
    </group>
  </group>
</variables>
