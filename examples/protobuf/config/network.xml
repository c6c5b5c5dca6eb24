<?xml version="1.0" encoding="utf-8"?>
<variables>
  <group name="network.endpoints.shop">
    <string name="url">tcp://127.0.0.1:9100</string>
    <bool name="session">false</bool>
    <string name="header">magic:2=0xCAFE id:2 length:4</string>
    <string name="byte_order">little</string>
    <string name="length_counts">body</string>
  </group>
</variables>
