<?xml version="1.0" encoding="utf-8"?>
<variables>
  <group name="log" closed="true">
    <string name="level" choices="trace, debug, info, warning, error, off"
            doc="The level of every logger that has none of its own.">info</string>
    <group name="levels">
      <string name="*" choices="trace, debug, info, warning, error, off"
              doc="The level of the logger of this name, and of those under it.">info</string>
      <string name="PIL" doc="Pillow logs each chunk of each image at debug.">info</string>
      <string name="filelock" doc="filelock logs each save at debug.">info</string>
      <string name="quic" doc="qh3 logs each closing as a warning.">error</string>
      <string name="watchfiles" doc="watchfiles logs each wake-up of its thread.">warning</string>
    </group>
    <group name="console" closed="true">
      <string name="level" choices="trace, debug, info, warning, error, off"
              doc="Keeps records below this level off stderr.">trace</string>
      <string name="format" choices="text, json" doc="How a line on stderr is written.">text</string>
    </group>
    <group name="file" closed="true">
      <string name="level" choices="trace, debug, info, warning, error, off"
              doc="Keeps records below this level out of the files.">trace</string>
      <string name="format" choices="text, json" doc="How a line in a file is written.">text</string>
      <int name="max_bytes" min="256" doc="A file is rotated before it passes this size.">1000000</int>
      <int name="count" min="1" max="100" doc="Files kept of each log, the current one included.">5</int>
      <group name="separate">
        <bool name="*" doc="Copies the logger of this name to a file of its own.">false</bool>
      </group>
    </group>
    <group name="ring" closed="true">
      <int name="size" min="1" max="1000000" doc="How many recent records stay in memory.">1000</int>
    </group>
    <string name="mask" doc="More field names to mask, with commas between them."></string>
  </group>
</variables>
