<?xml version="1.0" encoding="utf-8"?>
<variables>
  <group name="app" closed="true">
    <string name="id" doc="Names the user folder. Empty means that Coir picks one after the game's folder."></string>
    <string name="title" doc="The window's title.">Coir</string>
    <string name="backend" doc="pyglet, cocos2d, or auto: cocos2d if it can run. Read at start.">auto</string>
    <string name="background" doc="The colour behind everything.">#000000</string>
    <string name="source_language" doc="The language that the game's own texts are written in.">en</string>
    <int name="frame_rate" min="1" max="1000" doc="The most frames in a second.">60</int>
    <int name="tick_rate" min="1" max="1000" doc="Fixed ticks in a second of game time.">60</int>
    <float name="max_dt" min="0.001" doc="A slower frame still moves the game on by only this long.">0.1</float>
    <int name="seed" doc="Seeds engine.random. With 0, each run that is not --frames picks its own.">0</int>
    <bool name="pause_in_background" doc="Pauses the game while its window is minimised.">true</bool>
    <bool name="hot_reload" doc="Brings saved assets, scripts and config files into the running game. For config/ it is read at the start.">true</bool>
    <string name="asset_paths" doc="Folders and zip packs, with commas between, searched before assets/. Read at start."></string>
    <float name="asset_density" min="0" doc="Chooses between @2x and other variants. 0 follows the screen.">0</float>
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
    <bool name="sound" doc="Whether the sound system runs at all.">true</bool>
    <bool name="gui" doc="Whether the GUI runs at all.">true</bool>
    <bool name="debugger" doc="Whether the debugger runs at all.">true</bool>
    <bool name="net" doc="Whether the game can use the network at all.">true</bool>
    <bool name="script" doc="Whether windows can run Lua at all.">true</bool>
  </group>

  <group name="plugins" saved="false">
    <bool name="*" doc="Loads the installed plugin of this name. Read at start.">false</bool>
  </group>

  <group name="features">
    <bool name="debugger" doc="Makes the overlay available.">true</bool>
  </group>

  <group name="script" closed="true">
    <int name="max_steps" min="100000" doc="Lua instructions that a script may run without a break.">20000000</int>
    <float name="max_seconds" min="0.01" doc="The same in processor time, for a loop of slow calls.">3</float>
    <float name="memory_mb" min="1" max="1024" doc="What one script may hold.">32</float>
  </group>

  <group name="text" closed="true">
    <string name="fonts" doc="Font files under assets/, with commas between, for characters that a font lacks."></string>
    <bool name="system_fonts" doc="Whether the computer's fonts are tried after those.">true</bool>
  </group>

  <group name="sound" closed="true">
    <string name="device" doc="sdl, fmod, null, or auto: sdl with a window, and null without one.">auto</string>
    <int name="max_voices" min="1" max="256" doc="The most sounds at once, beside the music.">32</int>
    <float name="unused_mb" min="0" doc="Decoded sounds that nothing plays are kept up to this size.">32</float>
    <bool name="pause_in_background" doc="Pauses all sound while the window is minimised.">true</bool>
  </group>

  <group name="network" closed="true">
    <group name="endpoints"/>
    <bool name="allow_plain" doc="Allows tcp://, which is not encrypted, to other computers.">false</bool>
    <string name="pin" doc="The SHA-256 fingerprints of the only certificates to trust."></string>
    <string name="ca_file" doc="A PEM file of the authorities to trust. Empty means the system's."></string>
    <string name="alpn" doc="The protocol's name in a QUIC handshake.">coir</string>
    <string name="header" doc="The fields before a packet's body, each with its size in bytes.">length:4 id:2</string>
    <string name="byte_order" choices="big, little" doc="Of the header's fields.">big</string>
    <string name="length_counts" choices="rest, body, all"
            doc="What the length measures: all that follows it, the body, or the whole frame.">rest</string>
    <int name="max_packet_kb" min="1" max="1048576" doc="The largest body, each way.">1024</int>
    <float name="max_queue_mb" min="0.001" doc="What one link holds before send raises.">8</float>
    <int name="max_links" min="1" doc="The most peers of one listening port.">1000</int>
    <float name="connect_timeout" min="0.01" doc="Seconds for the look-up, the connection and the handshake.">10</float>
    <float name="request_timeout" min="0" doc="Seconds that a request waits for its reply.">10</float>
    <float name="heartbeat" min="0.001" doc="Seconds between a session's pings.">1</float>
    <float name="timeout" min="0.01" doc="Seconds of silence after which a session or QUIC has dropped.">10</float>
    <float name="retry_delay" min="0.001" doc="Seconds before a session first tries again. It then doubles.">0.5</float>
    <float name="max_retry_delay" min="0.001" doc="The longest that this wait gets.">15</float>
    <int name="max_retries" min="-1" doc="Attempts in a row before a session closes. -1 is for ever.">-1</int>
    <float name="resume_time" min="0" doc="Seconds that a server keeps a dropped session.">30</float>
    <float name="poll_ms" min="0.01" doc="The time that a frame may spend reading sockets.">4</float>
    <int name="max_packets" min="1" doc="A frame starts no other read once it has this many packets.">5000</int>
    <int name="max_read_kb" min="1" doc="The most that a frame reads for one link.">256</int>
    <group name="simulate" closed="true" saved="false">
      <float name="delay_ms" min="0" max="60000" doc="A delay that is added each way.">0</float>
      <float name="jitter_ms" min="0" max="60000" doc="How far that varies, up and down.">0</float>
      <float name="loss" min="0" max="1" doc="The share of datagrams that are lost, each way.">0</float>
      <float name="reorder" min="0" max="1" doc="The share that are overtaken.">0</float>
    </group>
  </group>

  <group name="preferences">
    <float name="master_volume" min="0" max="1" doc="The volume of all sound.">1</float>
    <float name="music_volume" min="0" max="1" doc="The volume of the music bus.">1</float>
    <float name="effects_volume" min="0" max="1" doc="The volume of the effects bus.">1</float>
    <float name="interface_volume" min="0" max="1" doc="The volume of the interface bus.">1</float>
    <bool name="muted" doc="Silences all sound, and keeps the volumes.">false</bool>
    <string name="language" doc="Such as de or pt_BR. Empty means the system's language."></string>
  </group>

  <group name="debugger" closed="true">
    <bool name="profile" saved="false" doc="Keeps the profiler measuring while its pages are closed.">false</bool>
    <float name="slow_ms" min="0" doc="The profiler keeps a frame that takes longer. 0 follows app.frame_rate.">0</float>
    <bool name="visible" saved="false" doc="Whether the overlay is open.">false</bool>
    <string name="size" saved="false" choices="strip, panel, full" doc="How much of the screen it takes.">panel</string>
    <string name="page" saved="false" doc="The name of the page that it shows.">Inspector</string>
    <bool name="paused" saved="false" doc="Holds the whole game between two frames.">false</bool>
    <float name="speed" saved="false" min="0.01" max="16" doc="Multiplies the length of each frame.">1</float>
    <string name="key" doc="Opens and closes the overlay.">f1</string>
    <string name="badge" choices="auto, always, never"
            doc="When the button that opens it shows. Auto is in a window, unless the run is repeatable.">auto</string>
    <float name="scale" min="0" max="10" doc="Pixels in one of its units. 0 follows the window's size.">0</float>
  </group>

  <group name="gui" closed="true">
    <string name="theme" player="true" doc="A file under assets/ui/. Empty means theme.xml, if there is one."></string>
    <float name="scale" min="0" max="10" doc="Multiplies the theme's sizes. 0 follows the design resolution.">0</float>
    <float name="transition_time" min="0" max="10" doc="Seconds that a window takes to open.">0.25</float>
    <string name="keyboard" player="true" choices="auto, always, never"
            doc="When a text field shows the on-screen keyboard.">auto</string>
    <group name="keys" closed="true" player="true">
      <string name="accept" doc="Activates the focused widget.">enter num_enter space pad_a</string>
      <string name="next" doc="Moves the focus on, or with Shift back.">tab</string>
      <string name="left" doc="Moves the focus.">left pad_left pad_ls_left</string>
      <string name="right" doc="Moves the focus.">right pad_right pad_ls_right</string>
      <string name="up" doc="Moves the focus.">up pad_up pad_ls_up</string>
      <string name="down" doc="Moves the focus.">down pad_down pad_ls_down</string>
    </group>
  </group>

  <group name="input" closed="true">
    <float name="tap_slop" min="0" max="1"
           doc="How far a tap may move, as a share of the screen's shorter side.">0.02</float>
    <float name="double_tap_time" min="0" doc="The most seconds between two taps.">0.3</float>
    <float name="long_press_time" min="0" doc="Seconds until a still finger is a long press.">0.5</float>
    <float name="swipe_speed" min="0" doc="The slowest swipe, in shorter sides of the screen a second.">0.6</float>
    <float name="repeat_delay" min="0" doc="Seconds until a held key repeats.">0.4</float>
    <float name="repeat_interval" min="0" doc="Seconds between its repeats.">0.04</float>
    <string name="second_finger" doc="Keys that turn a drag of the mouse into a pinch.">lctrl rctrl</string>
    <group name="pad" closed="true" player="true">
      <float name="dead_zone" min="0" max="0.9" doc="A stick that leans less than this is centred.">0.2</float>
      <float name="threshold" min="0.05" max="1" doc="How far a stick or trigger goes to press its key.">0.5</float>
      <float name="repeat_interval" min="0" doc="Seconds between the repeats of a pad's key.">0.12</float>
    </group>
    <group name="tilt" closed="true">
      <string name="left" doc="Keys that lean the device to the left.">j</string>
      <string name="right" doc="Keys that lean it to the right.">l</string>
      <string name="up" doc="Keys that lean its top away from the player.">i</string>
      <string name="down" doc="Keys that lean its top towards the player.">k</string>
    </group>
    <group name="actions" player="true">
      <string name="*" doc="The keys of the action of this name."></string>
      <string name="left" doc="A named action.">left a pad_left pad_ls_left</string>
      <string name="right" doc="A named action.">right d pad_right pad_ls_right</string>
      <string name="up" doc="A named action.">up w pad_up pad_ls_up</string>
      <string name="down" doc="A named action.">down s pad_down pad_ls_down</string>
      <string name="back" doc="A named action.">escape pad_b</string>
    </group>
  </group>
</variables>
